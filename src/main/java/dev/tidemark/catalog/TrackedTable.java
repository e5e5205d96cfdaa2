package dev.tidemark.catalog;

import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;

/** An admin's wish to track a table. What has come of it is in {@link Table}. */
@Entity
public class TrackedTable extends PanacheEntityBase {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    public int id;

    public boolean wanted;

    /** No admin has tracked or stopped this table itself, so its schema may do both. */
    public boolean viaSchema;
}
