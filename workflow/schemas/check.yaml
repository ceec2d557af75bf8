description: Comparison of the results with the committed references.
type: object
additionalProperties: false
required: [references, strict]
properties:
  references:
    description: The folder of reference tables and pictures.
    type: string
  strict:
    description: Whether a skipped experiment, a missing or stale reference, or a changed picture fails the check.
    type: boolean
