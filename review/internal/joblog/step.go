package joblog

import (
	"slices"
	"strings"
)

// A finding is a line that is a cause or a suspicion. A line ranks by its distance from a finding, or from
// the step's end. Each finding ranks below the one before it, since the first failure often causes the others.
const (
	suspicionRank = 12 // of the first suspicion. The first cause has 0
	findingGap    = 2  // between the ranks of two findings
	tailGap       = 3  // between the ranks of two of the step's last lines
	mostBefore    = 20 // lines that any finding takes from before it
)

// A shortlist keeps at least the best limit of the lines that it is given.
type shortlist struct {
	limit    int
	lines    []Line
	nextRank int // of a finding
}

func (l *shortlist) keep(lines ...Line) {
	l.lines = append(l.lines, lines...)
	if len(l.lines) > 4*l.limit {
		l.lines = Best(l.lines, l.limit)
	}
}

// keepLast keeps the last count of lines, each ranked gap below the one after it.
func (l *shortlist) keepLast(lines []Line, count, rank, gap int) {
	for _, line := range slices.Backward(lines[max(len(lines)-count, 0):]) {
		rank += gap
		line.Rank = rank
		l.keep(line)
	}
}

// A step collects the candidates among one step's lines.
type step struct {
	limit      int
	causes     shortlist
	suspicions shortlist
	excused    shortlist // the suspicions that a pass has followed
	exit       []Line
	tail       []Line // the last lines, of any kind
	recent     []Line // those since the last pass, without chatter
	tests      goTests

	open      *shortlist // of the last finding
	following int        // how many more lines belong to that
	rank      int        // of the last line that did
}

func newStep(limit int) *step {
	empty := shortlist{limit: limit}
	return &step{limit: limit, causes: empty, excused: empty, suspicions: shortlist{limit: limit, nextRank: suspicionRank}}
}

// addError takes a line that the runner has marked as an error.
func (s *step) addError(line Line) {
	if strings.HasPrefix(line.Text, "Process completed with exit code") {
		line.Rank = tailGap
		s.exit = []Line{line}
		return
	}
	s.addAs(line, sign{kind: cause, before: 1})
}

func (s *step) add(line Line) { s.addAs(line, signOf(line.Text)) }

func (s *step) addAs(line Line, found sign) {
	s.tail = appendBounded(s.tail, line, s.limit)
	s.causes.keepLast(s.tests.add(line), mostBefore, s.causes.nextRank, 1)
	isRepeat := len(s.recent) > 0 && s.recent[len(s.recent)-1].Text == line.Text
	switch {
	case found.kind == pass:
		s.excused.keep(s.suspicions.lines...)
		s.suspicions.lines, s.suspicions.nextRank = nil, suspicionRank
		s.recent, s.following = s.recent[:0], 0
		return
	case found.kind == chatter, isRepeat:
		return
	case found.kind == cause:
		s.addFinding(&s.causes, line, found.before)
	case found.kind == suspicion && s.following > 0 && s.open == &s.causes:
		s.suspicions.keep(Line{Number: line.Number, Text: line.Text, Rank: s.suspicions.nextRank})
		s.suspicions.nextRank += findingGap
		s.follow(line)
	case found.kind == suspicion:
		s.addFinding(&s.suspicions, line, found.before)
	case s.following > 0:
		s.follow(line)
	}
	s.recent = appendBounded(s.recent, line, max(s.limit, mostBefore))
}

// follow keeps a line as part of the last finding.
func (s *step) follow(line Line) {
	s.following--
	s.rank++
	line.Rank = s.rank
	s.open.keep(line)
}

func (s *step) addFinding(list *shortlist, line Line, before int) {
	line.Rank = list.nextRank
	list.nextRank += findingGap
	if s.following > 0 { // it also belongs to the finding before it
		line.Rank = min(line.Rank, s.rank+1)
	}
	list.keep(line)
	list.keepLast(s.recent, before, line.Rank, 1)
	s.open, s.following, s.rank = list, s.limit, line.Rank
}

// appendBounded appends to a list of which only the last count lines are needed.
func appendBounded(lines []Line, line Line, count int) []Line {
	if len(lines) >= 2*count {
		lines = slices.Delete(lines, 0, count)
	}
	return append(lines, line)
}

func (s *step) excerpt() []Line {
	all := shortlist{limit: s.limit, lines: slices.Concat(s.causes.lines, s.suspicions.lines)}
	if len(all.lines) > 0 {
		all.keepLast(s.recent, s.limit, 0, tailGap)
	} else {
		all.keepLast(s.tail, s.limit, 0, 1)
	}
	if len(s.causes.lines) == 0 {
		all.keep(s.excused.lines...)
	}
	return Best(append(all.lines, s.exit...), s.limit)
}
