description: The choice of options for the estimators that have any.
type: object
additionalProperties: false
required: [replicates, validation, grids]
properties:
  replicates: {$ref: "#/$defs/count", description: Fresh training samples for each simulated problem.}
  validation:
    $ref: "#/$defs/count"
    description: Validation rows. For image patches they come out of the training set, up to a quarter of it.
  grids:
    description: For each label under `fits`, the values to try for each option.
    type: object
    propertyNames: {enum: [cd, pcd, nce, dsm]}
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        k: {$ref: "#/$defs/counts", description: "cd: sampling steps for each update."}
        steps: {$ref: "#/$defs/counts", description: "cd: updates."}
        batch_size: {$ref: "#/$defs/counts", description: "cd: rows for each update."}
        learning_rate: {$ref: "#/$defs/positives", description: "cd: sizes of an update."}
        noise_ratio: {$ref: "#/$defs/positives", description: "nce: noise rows for each data row."}
        noise_variance: {$ref: "#/$defs/positives", description: "dsm: variances of the added noise."}
