description: Sets of fits by name, each one model on one data set. Null drops one.
type: object
additionalProperties:
  type: [object, "null"]
  additionalProperties: false
  required: [data, model, methods]
  properties:
    data: {type: string, description: A set under synthetic_data or image_patches.}
    model:
      description: A model and its arguments.
      type: object
      additionalProperties: false
      required: [name]
      properties:
        name: {type: string, description: "The model's module, such as ising."}
        expert: {enum: [logcosh, logistic, student], description: The shape of the experts.}
        n_experts: {$ref: "#/$defs/count", description: Experts in a product.}
        n_hidden: {$ref: "#/$defs/count", description: Hidden units of an RBM.}
        states:
          description: The states of a discrete model's sites, in increasing order.
          type: array
          minItems: 2
          uniqueItems: true
          items: {type: integer, minimum: -1, maximum: 127}
        grid:
          description: Couple only the neighbours on a grid of these rows and columns.
          type: array
          minItems: 2
          maxItems: 2
          items: {$ref: "#/$defs/count"}
      allOf:
        - if: {properties: {name: {enum: [ising, potts, rbm]}}}
          then: {required: [states]}
        - if: {properties: {name: {const: rbm}}}
          then: {required: [n_hidden]}
        - if: {properties: {name: {const: product_of_experts}}}
          then: {required: [n_experts]}
    l2: {type: number, minimum: 0, description: The penalty on a discrete model's couplings.}
    max_iter: {$ref: "#/$defs/count", description: The most iterations of the solver.}
    tol: {$ref: "#/$defs/positive", description: The solver's tolerance.}
    methods:
      description: Estimators by label, each with its options. Null drops one.
      type: object
      additionalProperties:
        type: [object, "null"]
        additionalProperties: false
        properties:
          method: {type: string, description: The estimator where it differs from the label.}
          sizes: {$ref: "#/$defs/counts", description: Fit only the samples of these sizes.}
          strengths: {$ref: "#/$defs/positives", description: Fit only the samples of these strengths.}
          k: {$ref: "#/$defs/count", description: "cd: sampling steps for each update."}
          persistent: {type: boolean, description: "cd: keep the chains between updates."}
          steps: {$ref: "#/$defs/count", description: "cd: updates."}
          batch_size: {$ref: "#/$defs/count", description: "cd: rows for each update."}
          learning_rate: {$ref: "#/$defs/positive", description: "cd: the size of an update."}
          noise_ratio: {$ref: "#/$defs/positive", description: "nce: noise rows for each data row."}
          noise_variance: {$ref: "#/$defs/positive", description: "dsm: the variance of the added noise."}
