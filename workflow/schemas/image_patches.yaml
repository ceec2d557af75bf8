description: Data sets of image patches by name. Null drops one.
type: object
additionalProperties:
  type: [object, "null"]
  additionalProperties: false
  required: [photographs, size, n, held_out]
  properties:
    photographs:
      description: Photographs bundled with scikit-image.
      type: array
      minItems: 1
      uniqueItems: true
      items: {enum: [astronaut, camera, chelsea, coffee, grass, gravel]}
    size: {type: integer, minimum: 2, description: The side of a patch in pixels.}
    levels: {type: integer, minimum: 2, description: Quantise to this many levels instead of whitening.}
    n: {$ref: "#/$defs/count", description: Training patches.}
    held_out: {$ref: "#/$defs/count", description: Patches from pixels that training never sees.}
