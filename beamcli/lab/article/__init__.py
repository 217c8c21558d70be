"""`reproduce` and `samples`: the experiments of the article that beamcli grew from."""
