"""Items found straight from the ontology, and the decision between candidates."""
