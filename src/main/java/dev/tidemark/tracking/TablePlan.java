package dev.tidemark.tracking;

import dev.tidemark.capture.schema.Definition;
import dev.tidemark.capture.schema.Reshaping;
import dev.tidemark.catalog.OptionsPatch;
import dev.tidemark.catalog.TableOptions;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * What a change of options does to a table. The sealer applies the patch, to whatever options the table has by then, so
 * this only foresees the result.
 */
record TablePlan(Definition definition, OptionsPatch patch, TableOptions options) {
    /** With the secrets and aliases of the table as it is now. */
    TableOptions optionsOfItsColumns() {
        return new Reshaping(null, definition, options).options();
    }

    static TablePlan of(
            Connection connection,
            Candidate candidate,
            TableOptions before,
            boolean schemaIsTracked,
            OptionsPatch asked,
            OptionsCheck check)
            throws SQLException {
        Definition definition = candidate.definition(connection);
        OptionsPatch patch = check.forTable(asked, before, definition);
        var plan = new TablePlan(definition, patch, before.patched(patch, schemaIsTracked));
        OptionsCheck.requireEffect(patch.given(), plan.optionsOfItsColumns(), definition, candidate.knownId() == null);
        return plan;
    }
}
