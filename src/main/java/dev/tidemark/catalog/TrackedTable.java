package dev.tidemark.catalog;

import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import org.hibernate.annotations.ColumnTransformer;

/** An admin's wish to track a table. What has come of it is in {@link Table}. */
@Entity
public class TrackedTable extends PanacheEntityBase {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    public int id;

    /** {@link TrackingOptions} as JSON. */
    @ColumnTransformer(write = "?::jsonb")
    public String options = "{}";

    public boolean wanted;
    public boolean viaSchema;
}
