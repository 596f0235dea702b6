"""Keras layers only, in keras.ops, so that they run under TensorFlow and JAX alike."""
