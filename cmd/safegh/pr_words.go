package main

import (
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/review"
)

// authorOf names a comment's author, and marks a stranger.
func authorOf(c review.Comment) string {
	if c.IsStranger {
		return printable.Line(c.Author) + " (no role in this repository)"
	}
	return printable.Line(c.Author)
}

// leftOutNote says what the visible text of a comment lacks, or is "" if it is whole.
func leftOutNote(c review.Comment) string {
	kinds := c.Hidden()
	if kinds == "" {
		return ""
	}
	return "(left out, as on the page: " + kinds + ")"
}
