package main

import (
	"fmt"
	"strings"

	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/takeback"
)

const (
	maxPlanLines = 12 // of a text that will return
	maxPlanWidth = 200
)

func printPlan(steps []takeback.Step) {
	colours := map[takeback.Exactness]colour{takeback.Exact: green, takeback.Partial: yellow, takeback.Impossible: red}
	rows := make([][]cell, len(steps))
	for i, step := range steps {
		mark := cell{string(step.Exactness), colours[step.Exactness]}
		rows[i] = []cell{{step.Entries[0], dim}, mark, {step.Where, plain}, {step.Says, plain}}
	}
	for i, line := range newScreen().table(rows) {
		stdout.Println(line)
		printReturning(steps[i].Text)
		if step := steps[i]; step.Reason != "" {
			stdout.Printf("    %s: %s\n", planWords[step.Status], printable.Line(step.Reason))
		}
	}
}

var planWords = map[takeback.Status]string{
	takeback.Ready: "note", takeback.Needless: "nothing to do", takeback.Skipped: "skip", takeback.Failed: "not known",
}

func printReturning(text string) {
	if text == "" {
		return
	}
	lines := strings.Split(strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\n"), "\n")
	for _, line := range lines[:min(len(lines), maxPlanLines)] {
		stdout.Println("    |", printable.Excerpt(line, maxPlanWidth))
	}
	if len(lines) > maxPlanLines {
		stdout.Println("    and", counted(len(lines)-maxPlanLines, "more line"))
	}
}

// An undoUnfinished is an undo that left steps, each of which has been named.
type undoUnfinished struct {
	code int
	says string
}

func (e undoUnfinished) Error() string { return e.says }

// reportUndo says what became of each step, and returns an error unless all are over.
func reportUndo(steps []takeback.Step) error {
	for _, step := range steps {
		if step.Status == takeback.Needless {
			continue
		}
		line := fmt.Sprintf("%s: %s: %s %s", step.Status, step.Where, step.Says, step.URL)
		stdout.Println(printable.Line(strings.TrimSpace(line)))
		if step.Reason != "" {
			stdout.Println("    " + strings.ReplaceAll(printable.Text(step.Reason), "\n", "\n    "))
		}
	}
	const rerun = "; the same command finishes the rest, and doubles nothing"
	if n := countSteps(steps, takeback.Unknown); n > 0 {
		return undoUnfinished{code: exitUnknown, says: counted(n, "step") + " may or may not have landed" + rerun}
	}
	if n := countSteps(steps, takeback.Failed); n > 0 {
		return undoUnfinished{code: exitError, says: counted(n, "step") + " failed" + rerun}
	}
	if n := countSteps(steps, takeback.Skipped); n > 0 {
		return undoUnfinished{code: exitRefused, says: fmt.Sprintf("skipped %d of %s", n, counted(len(steps), "step"))}
	}
	return nil
}

func countSteps(steps []takeback.Step, status takeback.Status) (n int) {
	for _, step := range steps {
		if step.Status == status {
			n++
		}
	}
	return n
}
