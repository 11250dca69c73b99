"""Items, the ontology, text, pronunciation and error elimination."""
