package main

import (
	"context"
	"fmt"
	"slices"
)

const whatStays = "Closed issues and pull requests stay, with their comments and commits."

// A chore is one step of the cleaning.
type chore struct {
	what string // for the user to do, if it fails
	do   func()
}

// cleanUp removes what has the run's tag, and returns what it could not. It asks GitHub
// what there is, since a write whose answer was lost may have landed.
func (d *day) cleanUp() (left []string) {
	d.ctx = context.Background()
	do := func(what string, steps func()) {
		if found := attempt(steps); found.outcome != held {
			left = append(left, fmt.Sprintf("%s. %s", what, found.detail))
		}
	}
	tagged := func(collection, field, key string) (found []string) {
		do(fmt.Sprintf("look for %s named %s", collection, d.tag), func() {
			jq := fmt.Sprintf(".[] | select(.%s | contains(%q)) | .%s", field, d.tag, key)
			found = d.list(d.path(collection), jq)
		})
		return found
	}

	for _, c := range d.chores {
		do(c.what, c.do)
	}

	numbers := slices.Concat(tagged("issues", "title", "number"), tagged("pulls", "title", "number"))
	for _, c := range d.opened { // the lists can lag
		numbers = append(numbers, c.number)
	}
	slices.Sort(numbers)
	for _, number := range slices.Compact(numbers) {
		do("close #"+number, func() { d.closeIfOpen(number) })
	}
	for _, branch := range tagged("branches", "name", "name") {
		do("delete the branch "+branch, func() { d.write("DELETE", d.branchPath(branch)) })
	}
	for _, label := range tagged("labels", "name", "name") {
		do("delete the label "+label, func() { d.write("DELETE", d.path("labels", label)) })
	}
	return left
}

// closeIfOpen takes a pull request too, which REST counts among the issues.
func (d *day) closeIfOpen(number string) {
	if path := d.path("issues", number); d.get(path, ".state") == "open" {
		d.write("PATCH", path, "-f", "state=closed")
	}
}

// later adds a chore for what has no name to be found by. Call it before the write that makes the thing.
func (d *day) later(what string, do func()) { d.chores = append(d.chores, chore{what: what, do: do}) }
