package main

import "github.com/safegh/safegh/review"

// leftOutNote says what the visible text of a comment lacks, or is "" if it is whole.
func leftOutNote(c review.Comment) string {
	kinds := c.Hidden()
	if kinds == "" {
		return ""
	}
	return "(left out, as on the page: " + kinds + ")"
}
