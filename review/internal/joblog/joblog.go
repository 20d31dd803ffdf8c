// Package joblog picks, from the log of a GitHub Actions job, the lines that explain why it failed.
//
// Begin with [Read]. It reads the log once, and its memory does not grow with the log or with a line.
package joblog

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"
	"time"
)

// A Line is one line of a log, without its timestamp, its colours or anything else that a terminal would obey.
type Line struct {
	Number int // from 1
	Text   string
	Rank   int // the lower, the more it explains
}

// A Span is when a step ran, to the second, as GitHub reports it.
type Span struct{ Start, End time.Time }

func (s Span) holds(t time.Time) bool { return !t.Before(s.Start) && t.Before(s.End.Add(time.Second)) }

// Read returns at most limit lines, in the log's order. They are from the steps that reported an error
// within one of the spans, or else from any that reported one, or else from the last step before the clean-up.
// If the log breaks off, it returns the best of what came, and the error.
func Read(log io.Reader, failed []Span, limit int) ([]Line, error) {
	j := &job{failed: failed, limit: limit, step: newStep(limit)}
	reader := bufio.NewReaderSize(log, bufferSize)
	for number := 1; ; number++ {
		raw, err := readLine(reader)
		if raw != "" {
			j.add(number, raw)
		}
		if errors.Is(err, io.EOF) {
			return j.excerpt(), nil
		} else if err != nil {
			return j.excerpt(), err
		}
	}
}

// Best returns the limit lines of lowest rank, in the log's order.
func Best(lines []Line, limit int) []Line {
	byRank := slices.SortedFunc(slices.Values(lines), func(a, b Line) int {
		return cmp.Or(cmp.Compare(a.Rank, b.Rank), cmp.Compare(a.Number, b.Number))
	})
	var best []Line
	taken := map[int]bool{} // a line may be a candidate for several reasons
	for _, line := range byRank {
		if len(best) < limit && !taken[line.Number] {
			taken[line.Number] = true
			best = append(best, line)
		}
	}
	slices.SortFunc(best, func(a, b Line) int { return cmp.Compare(a.Number, b.Number) })
	return best
}

// What the runner itself writes.
const (
	groupMark    = "##[group]"
	endGroupMark = "##[endgroup]"
	errorMark    = "##[error]"
	stepMark     = groupMark + "Run "
	scriptColour = "\x1b[36;1m"
)

var cleanUpMarks = []string{"Post job cleanup.", "Cleaning up orphan processes"}

// A job divides a log into steps.
type job struct {
	failed []Span
	limit  int

	step       *step
	title      string // of a group that began on the line before, and may open a step
	inPreamble bool   // the runner is listing a step's script, inputs and environment
	inCleanUp  bool
	hasError   bool // the step has reported one
	isFailed   bool // and did so while a failed step ran

	ofFailed, ofErrors, ofLast []Line
}

func (j *job) add(number int, raw string) {
	stamp, rest := cutTimestamp(raw)
	text := clean(rest)
	if j.title != "" && opensPreamble(j.title, rest, text) {
		j.endStep()
		j.inPreamble = true
	}
	j.title = ""

	switch {
	case strings.HasPrefix(text, errorMark):
		j.inPreamble = false
		j.noteError(stamp)
		j.step.addError(Line{Number: number, Text: strings.TrimPrefix(text, errorMark)})
	case text == endGroupMark:
		j.inPreamble = false
	case strings.HasPrefix(text, stepMark):
		j.title = strings.TrimPrefix(text, stepMark)
	case slices.Contains(cleanUpMarks, text):
		j.endStep()
		j.inCleanUp = true
	case j.inPreamble, text == "", strings.HasPrefix(text, groupMark):
	default:
		j.step.add(Line{Number: number, Text: text})
	}
}

// opensPreamble tells the runner's group from one that a script has named "Run …", by its first line.
func opensPreamble(title, raw, text string) bool {
	isScript := strings.HasPrefix(raw, scriptColour) || text == title
	isSetting := text == "with:" || text == "env:" || strings.HasPrefix(text, "shell: ")
	return isScript || isSetting || text == endGroupMark
}

func (j *job) noteError(stamp string) {
	j.hasError = true
	at, err := time.Parse(time.RFC3339Nano, stamp)
	if err == nil && slices.ContainsFunc(j.failed, func(s Span) bool { return s.holds(at) }) {
		j.isFailed = true
	}
}

func (j *job) endStep() {
	lines := j.step.excerpt()
	switch {
	case j.isFailed:
		j.ofFailed = Best(append(j.ofFailed, lines...), j.limit)
	case j.hasError:
		j.ofErrors = Best(append(j.ofErrors, lines...), j.limit)
	case !j.inCleanUp && len(lines) > 0:
		j.ofLast = lines
	}
	j.step, j.hasError, j.isFailed = newStep(j.limit), false, false
}

func (j *job) excerpt() []Line {
	j.endStep()
	switch {
	case len(j.ofFailed) > 0:
		return j.ofFailed
	case len(j.ofErrors) > 0:
		return j.ofErrors
	}
	return j.ofLast
}
