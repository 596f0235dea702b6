"""The copy debugger: one question looked at closely, or a model run over a data set."""
