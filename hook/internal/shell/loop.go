package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A loopSurvey notes what in a part of a loop could end it in time.
type loopSurvey struct {
	moving  []string // variables that the loop counts with, or reads the clock into
	checked []string // variables, and the clock, that decide whether it goes on
	set     []string // variables that it assigns
	leaves  bool     // it can break out
}

const clock = "$(date)"

// bounded reports whether a loop runs out of input, or has a counter or a
// deadline. A counter that is only printed, or only decides what is printed, bounds nothing.
func (w *walker) bounded(f frame, condition, body []*syntax.Stmt) bool {
	var head loopSurvey
	for _, stmt := range condition {
		w.survey(f, &head, stmt, 0)
		if consumes(stmt) {
			return true
		}
	}
	moving := append(head.moving, clock, "SECONDS", "EPOCHSECONDS", "EPOCHREALTIME")
	steps := make([]loopSurvey, len(body))
	for i, stmt := range body {
		steps[i].moving = moving
		w.survey(f, &steps[i], stmt, 0)
		moving = steps[i].moving
	}
	moves := map[string]bool{}
	for _, name := range moving {
		moves[name] = true
	}
	checksLimit := func(s loopSurvey) bool {
		return slices.ContainsFunc(s.checked, func(name string) bool { return moves[name] })
	}
	for _, step := range steps {
		if !checksLimit(step) {
			continue
		}
		if step.leaves {
			return true
		}
		for _, flag := range step.set { // as in [ $n -gt 9 ] && expired=1
			moves[flag] = true
		}
	}
	return checksLimit(head) || slices.ContainsFunc(steps, func(s loopSurvey) bool { return s.leaves && checksLimit(s) })
}

// boundedFor is bounded for the loop for ((…; …; …)).
func (w *walker) boundedFor(f frame, header *syntax.CStyleLoop, body []*syntax.Stmt) bool {
	var condition []*syntax.Stmt
	if header.Cond != nil {
		condition = []*syntax.Stmt{{Cmd: &syntax.ArithmCmd{X: header.Cond}}}
	}
	if header.Post != nil {
		body = append(slices.Clone(body), &syntax.Stmt{Cmd: &syntax.ArithmCmd{X: header.Post}})
	}
	return w.bounded(f, condition, body)
}

func callName(node syntax.Node) string {
	if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 {
		return call.Args[0].Lit()
	}
	return ""
}

func consumes(stmt *syntax.Stmt) (found bool) {
	syntax.Walk(stmt, func(node syntax.Node) bool {
		found = found || callName(node) == "read" || callName(node) == "getopts"
		return !found
	})
	return found
}

func isTest(node syntax.Node) bool {
	switch node.(type) {
	case *syntax.TestClause, *syntax.ArithmCmd:
		return true
	}
	return callName(node) == "[" || callName(node) == "test"
}

func (w *walker) survey(f frame, s *loopSurvey, stmt *syntax.Stmt, calls int) {
	syntax.Walk(stmt, func(node syntax.Node) bool {
		w.spend(0, 1)
		switch n := node.(type) {
		case *syntax.Stmt:
			if isTest(n.Cmd) && !isBareSum(n.Cmd) {
				s.checked = append(s.checked, mentioned(n.Cmd)...)
			}
		case *syntax.CaseClause:
			s.checked = append(s.checked, mentioned(n.Word)...)
		case *syntax.UnaryArithm:
			if n.Op == syntax.Inc || n.Op == syntax.Dec {
				s.moving = append(s.moving, mentioned(n.X)...)
			}
		case *syntax.BinaryArithm:
			if assigns(n) {
				s.moving = append(s.moving, mentioned(n.X)...)
			}
		case *syntax.LetClause:
			s.moving = append(s.moving, mentioned(n)...)
		case *syntax.Assign:
			s.noteAssignment(n)
		case *syntax.CallExpr:
			switch name := callName(n); name {
			case "break", "exit", "return":
				s.leaves = true
			case "shift":
				s.moving = append(s.moving, "#", "1")
			default:
				if fn := f.function(name); fn.body != nil && calls < 3 {
					w.survey(f, s, fn.body, calls+1)
				}
			}
		}
		return true
	})
}

func (s *loopSurvey) noteAssignment(a *syntax.Assign) {
	if a.Name == nil {
		return
	}
	assigned := a.Name.Value
	s.set = append(s.set, assigned)
	// n=$((n + 1)), n=$(expr $n + 1), now=$(date +%s), left=$((end - SECONDS))
	moves := func(name string) bool {
		return name == assigned || name == clock || strings.HasSuffix(name, "SECONDS") || slices.Contains(s.moving, name)
	}
	if a.Append || (a.Value != nil && slices.ContainsFunc(mentioned(a.Value), moves)) {
		s.moving = append(s.moving, assigned)
	}
}

func assigns(n *syntax.BinaryArithm) bool {
	op := n.Op.String()
	return strings.HasSuffix(op, "=") && !slices.Contains([]string{"==", "!=", "<=", ">="}, op)
}

// isBareSum recognises ((n++)) and ((n += 1)), which count and compare nothing.
// ((n--)) does: it fails at zero.
func isBareSum(cmd syntax.Command) bool {
	sum, ok := cmd.(*syntax.ArithmCmd)
	if !ok {
		return false
	}
	switch x := sum.X.(type) {
	case *syntax.UnaryArithm:
		return x.Op == syntax.Inc
	case *syntax.BinaryArithm:
		return assigns(x)
	}
	return false
}

// readsClock tells date +%s from date +%F, which names a file or a search and sets no deadline.
func readsClock(call *syntax.CallExpr) (found bool) {
	if name := callName(call); name != "date" && name != "gdate" {
		return false
	}
	hasTime := func(format string) bool {
		verbs := []string{"%s", "%S", "%M", "%H", "%T", "%R"}
		return slices.ContainsFunc(verbs, func(verb string) bool { return strings.Contains(format, verb) })
	}
	syntax.Walk(call, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Lit:
			found = found || hasTime(n.Value)
		case *syntax.SglQuoted:
			found = found || hasTime(n.Value)
		}
		return !found
	})
	return found
}

// mentioned returns the variables in node, and the clock.
func mentioned(node syntax.Node) []string { return mentions(node, true) }

// mentions counts a bare name as a variable where bare is set, and in arithmetic.
// Among a command's words it is none: state=$(gh pr view --json state) counts nothing.
func mentions(root syntax.Node, bare bool) []string {
	var names []string
	syntax.Walk(root, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Lit:
			if bare {
				isOperator := func(r rune) bool { return strings.ContainsRune("+-=<> ", r) }
				names = append(names, strings.FieldsFunc(n.Value, isOperator)...)
			}
		case *syntax.ParamExp:
			if n.Param != nil {
				names = append(names, n.Param.Value)
			}
		case *syntax.ArithmExp:
			if n.X != nil {
				names = append(names, mentions(n.X, true)...)
			}
			return false
		case *syntax.CallExpr:
			if readsClock(n) {
				names = append(names, clock)
			}
			for _, word := range n.Args {
				names = append(names, mentions(word, false)...)
			}
			return false
		}
		return true
	})
	return names
}
