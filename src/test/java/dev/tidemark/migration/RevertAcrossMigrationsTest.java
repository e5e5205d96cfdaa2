package dev.tidemark.migration;

import static org.assertj.core.api.Assertions.assertThat;

import io.quarkus.test.junit.QuarkusTest;
import org.junit.jupiter.api.Test;

@QuarkusTest
class RevertAcrossMigrationsTest extends MigrationCase {
    private static final String USERS = """
            create table @t (id int primary key, name text, password text); insert into @t values (1, 'ann', 'x'), (2, 'bob', 'y')""";

    @Test
    void restoresRowsAsTheMigrationsWouldHaveLeftThem() {
        var t = track(
                "create table @t (id int primary key, v text, n int, gone int); insert into @t values (1, 'a', 1, 1), (2, 'b', 2, 2)");
        long version = t.commit(
                "update @t set n = 9, gone = 9 where id = 1; delete from @t where id = 2; insert into @t values (3)");
        t.run("""
                alter table @t add archived boolean not null default false; alter table @t alter archived drop default;
                alter table @t alter id type bigint, alter n type numeric(5, 1), drop gone; alter table @t rename v to w;
                alter table @t add place serial""");

        t.revert(version).ok();

        assertThat(t.stored()).containsExactly("(1,a,1.0,f,1)", "(2,b,2.0,f,3)");
    }

    @Test
    void refusesOnlyWhatNeedsARewrittenColumn() {
        var t = track(
                "create table @t (id int primary key, v text, n int); insert into @t values (1, 'a', 1), (2, 'b', 2)");
        long ofOther = t.commit("update @t set n = 9 where id = 1");
        long ofRewritten = t.commit("update @t set v = 'c' where id = 1");
        long delete = t.commit("delete from @t where id = 2");
        long insert = t.commit("insert into @t values (3, 'd', 3)");
        long editedInsert = t.commit("insert into @t values (4, 'e', 4)");
        t.run("alter table @t alter v type text using upper(v); update @t set v = 'edited' where id = 4");

        assertThat(t.revert(ofRewritten).assertProblem(409, "conflict").detail())
                .contains("t.v");
        assertThat(t.revert(delete).assertProblem(409, "conflict").detail()).contains("t.v");
        assertThat(t.revert(editedInsert).assertProblem(409, "conflict").json().at("/conflicts/0/columns"))
                .hasToString("[\"v\"]");
        t.revert(ofOther).ok();
        t.revert(insert).ok();

        assertThat(t.stored()).containsExactly("(1,C,1)", "(4,edited,4)");
    }

    @Test
    void leavesAnExcludedColumnAsItIs() {
        var t = track(USERS, "{'excludeColumns': ['password']}");
        long version = t.commit(
                "update @t set name = 'anne' where id = 1; update @t set id = 5 where id = 2; insert into @t values (3, 'cy', 'z')");

        t.revert(version).ok();

        assertThat(t.stored()).containsExactly("(1,ann,x)", "(2,bob,y)");
    }

    @Test
    void refusesAnUpdateThatChangedASecret() {
        var t = track(USERS);
        long ofName = t.commit("update @t set name = 'anne' where id = 1");
        long ofBoth = t.commit("update @t set name = 'rob', password = 'z' where id = 2");

        assertThat(t.revert(ofBoth).assertProblem(409, "conflict").detail()).contains("t.password");
        t.revert(ofName).ok();

        assertThat(t.stored()).containsExactly("(1,ann,x)", "(2,rob,z)");
    }

    @Test
    void restoresNoRowWithoutItsExcludedColumn() {
        var t = track(USERS, "{'excludeColumns': ['password']}");
        long delete = t.commit("delete from @t where id = 1");
        long replace = t.commit("delete from @t where id = 2; insert into @t values (2, 'robert', 'other')");

        assertThat(t.revert(delete).assertProblem(409, "conflict").detail()).contains("t.password");
        assertThat(t.revert(replace).assertProblem(409, "conflict").detail()).contains("t.password");
    }

    @Test
    void writesRenamedLabelsButNoOldTextThatHoldsThem() {
        var t = track("""
                create type @mood as enum ('sad'); create table @t (id int primary key, ms @mood[]);
                insert into @t values (1, '{sad}'), (2, '[0:0]={sad}')""");
        long plain = t.commit("delete from @t where id = 1");
        long withText = t.commit("delete from @t where id = 2");
        t.run("alter type @mood rename value 'sad' to 'glum'");
        t.run("alter type @mood add value 'sad'");

        t.revert(plain).ok();
        assertThat(t.revert(withText).assertProblem(409, "conflict").detail()).contains("t.ms", "label");

        assertThat(t.stored()).containsExactly("(1,{glum})");
    }
}
