package main

import (
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/review"
)

const (
	failuresBytes     = 8000
	explainedFailures = 8   // more could not each have a useful share of those bytes
	listedFailures    = 12  // of the others, by name
	leastDetail       = 650 // bytes: the longest line of a log fits in two thirds of it
	longestFailureURL = 200
)

// A failuresPage lays out the text of `pr failures`.
type failuresPage struct {
	screen
	all  *review.Failures
	opts review.FailureOptions
}

// text gives each failure the same room, and as much as fits. What one does not need goes to the others.
// If that leaves them too little, fewer are explained.
func (p failuresPage) text() string {
	const unlimited = 1 << 30
	if p.opts.Explain == 0 {
		return p.layOut(len(p.all.Failing), unlimited)
	}
	explained := min(p.opts.Explain, len(p.all.Failing))
	overflows := func(room int) bool { return len(p.layOut(explained, room)) >= failuresBytes }
	for explained > 0 && overflows(leastDetail) {
		explained--
	}
	return p.layOut(explained, sort.Search(failuresBytes, overflows)-1)
}

// layOut explains the first failures, each with room bytes for what it reported, and lists the others.
func (p failuresPage) layOut(explained, room int) string {
	lines := p.heading()
	firstWith := map[string]string{} // the name of the first check with each log
	for _, f := range p.all.Failing[:explained] {
		lines = append(lines, "", p.title(f))
		likeness := logLikeness(f)
		if twin, repeats := firstWith[likeness]; repeats && len(f.Log) > 0 {
			f.Annotations = slices.DeleteFunc(slices.Clone(f.Annotations), func(a review.Annotation) bool {
				return isCopyOfLog(a, f.Log)
			})
			f.Log = nil
			lines = append(lines, "  its log reads like that of "+twin)
		} else {
			firstWith[likeness] = printable.Excerpt(f.Name, 80)
		}
		lines = slices.Concat(lines, failureDetail(f, room), unreadLines("  ", f.Unread), failureCommands(f))
	}
	return strings.Join(append(lines, p.others(p.all.Failing[explained:])...), "\n") + "\n"
}

func (p failuresPage) command(name string, more ...string) string {
	words := []string{"safegh", "pr", name, fmt.Sprint(p.all.Number), "-R", p.all.Repo.String()}
	return printable.Command(append(words, more...)...)
}

func (p failuresPage) heading() []string {
	all := p.all
	counts := fmt.Sprintf("%d failing, %d pending, %d passed", len(all.Failing), all.Pending, all.Passed)
	switch {
	case len(all.Unread) > 0:
		counts += ", of the checks that could be read"
	case len(all.Failing)+all.Pending+all.Passed == 0:
		counts = "no checks have reported"
	}
	lines := []string{fmt.Sprintf("%s at %.8s: %s", p.paint(bold, all.String()), all.HeadRefOid, counts)}
	if all.Lags() {
		lines = append(lines, fmt.Sprintf("GitHub has not yet caught up with the push of %.8s", all.BranchTip()))
	}
	if all.Pending > 0 || all.Lags() {
		lines = append(lines, "more may fail, and a workflow must end before it is rerun: "+p.command("wait"))
	}
	return append(lines, unreadLines("", all.Unread)...)
}

func (p failuresPage) title(f review.Failure) string {
	title := p.paint(red, f.Outcome) + " " + p.paint(bold, printable.Excerpt(f.Name, 80))
	if f.Required {
		title += " (required)"
	}
	if len(f.Steps) > 0 {
		title += ", in the step: " + printable.Excerpt(strings.Join(f.Steps, "; "), 80)
	}
	return title
}

func (p failuresPage) others(failures []review.Failure) []string {
	if len(failures) == 0 {
		return nil
	}
	lines := []string{"", fmt.Sprintf("and %d more:", len(failures))}
	for _, f := range failures[:min(len(failures), listedFailures)] {
		lines = append(lines, "  "+f.Outcome+" "+printable.Excerpt(f.Name, 60))
	}
	return append(lines, "--check NAME picks one, and this shows them all: "+p.command("failures", "--lines", "20"))
}

func unreadLines(indent string, unread []review.Unread) (lines []string) {
	for _, u := range unread {
		lines = append(lines, fmt.Sprintf("%scould not read the %s: %s", indent, u.What, printable.Excerpt(u.Why, 200)))
	}
	return lines
}

func failureCommands(f review.Failure) (lines []string) {
	if f.LogCommand != "" {
		lines = append(lines, "  whole log: "+f.LogCommand)
	} else if f.URL != "" && len(f.URL) <= longestFailureURL {
		lines = append(lines, "  GitHub has no log of it; see "+printable.Line(f.URL))
	} else {
		lines = append(lines, "  GitHub has no log of it")
	}
	if f.RerunCommand != "" {
		lines = append(lines, "  rerun: "+f.RerunCommand)
	} else if f.LogCommand != "" {
		lines = append(lines, "  a rerun is up to the repository's owner, who is not among the allowed ones")
	}
	return lines
}

var elapsedTime = regexp.MustCompile(`\b\d+(?:\.\d+)? ?m?s\b`)

// logLikeness is the same for logs that differ only in how long things took, as those of a matrix do.
func logLikeness(f review.Failure) string {
	var text strings.Builder
	for _, line := range f.Log {
		text.WriteString(line.Text + "\n")
	}
	return elapsedTime.ReplaceAllString(text.String(), "")
}

// failureDetail returns what a check reported, in about room bytes. Beside a log, the rest gets a third of them.
// Each line of it has a prefix, so that none can pass for one of safegh's own.
func failureDetail(f review.Failure, room int) []string {
	remarks := failureRemarks(f)
	remarksRoom := room
	if len(f.Log) > 0 {
		remarksRoom = room / 3
	}
	lines := mostThatFit(len(remarks), remarksRoom, func(n int) []string { return remarks[:n:n] })
	room -= sizeOfLines(lines)
	if left := len(remarks) - len(lines); left > 0 {
		lines = append(lines, fmt.Sprintf("  and %s of its report, in --json failures", counted(left, "more line")))
	}
	return append(lines, mostThatFit(len(f.Log), room, func(n int) (log []string) {
		for _, line := range f.BestLines(n) {
			log = append(log, fmt.Sprintf("  %4d| %s", line.Number, line.Text))
		}
		return log
	})...)
}

func failureRemarks(f review.Failure) (lines []string) {
	if f.Summary != "" {
		lines = append(lines, "  says: "+printable.Excerpt(f.Summary, 300))
	}
	for _, a := range f.Annotations {
		if isCopyOfLog(a, f.Log) {
			continue
		}
		place := printable.Excerpt(a.Path, 120)
		if a.Line > 0 {
			place += fmt.Sprint(":", a.Line)
		}
		message := printable.Excerpt(a.Title+" "+a.Message, 300)
		lines = append(lines, fmt.Sprintf("  %s at %s: %s", printable.Excerpt(a.Level, 10), place, message))
	}
	return lines
}

// isCopyOfLog reports whether the runner made an annotation, with no place in the code, of one of these lines.
func isCopyOfLog(a review.Annotation, log []review.LogLine) bool {
	isItsMessage := func(line review.LogLine) bool { return line.Text == a.Message }
	return a.Path == ".github" && slices.ContainsFunc(log, isItsMessage)
}

// mostThatFit returns take(n) for the greatest n, up to most, that fits in room bytes.
func mostThatFit(most, room int, take func(n int) []string) []string {
	return take(sort.Search(most, func(n int) bool { return sizeOfLines(take(n+1)) > room }))
}

func sizeOfLines(lines []string) (size int) {
	for _, line := range lines {
		size += len(line) + len("\n")
	}
	return size
}
