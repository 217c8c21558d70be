"""What word processors and presentation programs save."""

EQUATIONS_LEFT_OUT = "its equations are embedded objects, and are missing from their sentences"
SHIFTS = {"superscript": 1, "subscript": -1}
