"""What one new batch does to an SVM. `fp_isvm` runs whole streams."""
