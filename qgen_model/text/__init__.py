"""Words with offsets, sentences, the window around an answer, and writing words as text."""
