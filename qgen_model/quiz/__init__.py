"""From a whole document to a quiz: choosing answers, filtering, ranking and exporting."""

DEFAULT_COUNT = 20
