"""The measures of agreement rules in Chaudhary et al. (2020), and the questions for its expert."""
