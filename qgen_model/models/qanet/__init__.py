"""`qanet`: the thesis's reader (section 5.1.2), small enough to ship in the package."""
