"""Steps: as a caller gives them, as they are recorded, and as a flow file has them."""
