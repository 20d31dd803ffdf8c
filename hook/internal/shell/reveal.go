package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// noteDiscard records how to undo the redirection at, which sends fds to null. inherited
// holds the streams from before its statement, and current those from just before it.
func noteDiscard(null *Stream, at Span, fds []int, current, inherited *descriptors) {
	switch {
	case !slices.Contains(current[:], null):
		null.Reveal = []Edit{reveal(at, fds, current)}
	case fds[0] == 2 && !slices.Contains(inherited[:], null): // the 2>&1 of ">/dev/null 2>&1"
		null.Reveal = append(null.Reveal, reveal(at, fds, current))
	}
}

// reveal returns the edit that undoes the sending of fds to the null device, without
// letting their output into a pipe, file or variable that the line keeps it out of.
func reveal(at Span, fds []int, before *descriptors) Edit {
	isFree := func(fd int) bool { return before[fd] == nil || before[fd].Kind == Agent || before[fd].Kind == Null }
	stderrIsData := before[2].Kind == Pipe || before[2].Kind == Capture
	switch {
	case isFree(fds[0]) && isFree(fds[len(fds)-1]):
		return at.Drop()
	case stderrIsData:
		return Edit{}
	case fds[0] == 1 && !isFree(1):
		return at.Replace(">&2")
	}
	return at.Drop()
}

// unmask returns the edit that removes the "|| true" of cmd, if what else the line does stays the same.
func unmask(f frame, cmd *syntax.BinaryCmd) Edit {
	gap := f.source.between(cmd.OpPos, cmd.Y.Pos()).Text()
	holdsMore := strings.Trim(gap, "| \t\n\\") != "" // a comment, or the body of a heredoc
	if f.tested || f.exitsOnError || holdsMore || !onlyRemarks(f, cmd.Y) {
		return Edit{}
	}
	return f.source.between(cmd.OpPos, cmd.Y.End()).Drop()
}

// onlyRemarks reports whether stmt does nothing that the rest of the line could notice.
func onlyRemarks(f frame, stmt *syntax.Stmt) bool {
	harmless := true
	syntax.Walk(stmt, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Redirect:
			harmless = harmless && n.Op == syntax.DplOut
		case *syntax.CallExpr:
			name := ""
			if len(n.Args) > 0 {
				name = ProgramName(n.Args[0].Lit())
			}
			tellsAgent := onlyPrints(name) && f.streams[1].Kind == Agent
			harmless = harmless && (name == "true" || name == ":" || tellsAgent)
		}
		return harmless
	})
	return harmless
}
