package dev.tidemark.catalog;

import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import org.hibernate.annotations.ColumnTransformer;

/** An admin's wish to track all of a schema's tables, future ones included. */
@Entity
public class TrackedSchema extends PanacheEntityBase {
    @Id
    public String name = "";

    /** {@link TrackingOptions} as JSON. */
    @ColumnTransformer(write = "?::jsonb")
    public String options = "{}";
}
