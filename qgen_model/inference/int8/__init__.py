"""The fast path: backbones as LiteRT graphs with int8 weights, made and run without TensorFlow."""
