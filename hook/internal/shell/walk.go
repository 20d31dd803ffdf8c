package shell

import (
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/safegh/safegh/internal/ghargs"
)

const (
	maxSize  = 1 << 20 // bytes of a line
	maxDepth = 64      // of blocks, substitutions, calls and wrappers
	maxSteps = 400_000 // statements, counting each turn of a loop and each call
	maxBytes = 32 << 20
	// Past this many steps, a for loop passes over the items that are like earlier ones.
	maxUnrolled = 20_000
	// Past this many, it passes over all.
	maxSampled = 2 * maxUnrolled
)

// A limitError ends a walk, by way of a panic.
type limitError struct{ error }

type walker struct {
	Script
	aliases func() ghargs.Aliases
	calling []string
	files   map[string]*Stream // what the line itself has put in files
	steps   int
	bytes   int
}

type function struct {
	body   *syntax.Stmt
	source *source
}

// A frame is what a statement inherits from those around it. It is passed by
// value; the scope, which statements change for one another, is shared.
type frame struct {
	*scope
	streams *descriptors
	source  *source
	depth   int
	// shadowed holds what the local variables of the function at hand hide.
	shadowed map[string]variable

	masked, unsure, endless, timed, remote bool
	// tested is set if what runs next depends on the statement's exit status.
	tested bool
	unmask Edit
}

// Walk returns what line would do if run in dir. aliases is called only if the
// line runs gh. An error means that the line is past a limit of size or nesting.
func Walk(line, dir string, aliases func() ghargs.Aliases) (script *Script, err error) {
	if len(line) > maxSize {
		return nil, fmt.Errorf("it is larger than the limit of %d MB", maxSize>>20)
	}
	defer func() {
		if r := recover(); r != nil {
			limit, ok := r.(limitError)
			if !ok {
				panic(r)
			}
			script, err = nil, limit.error
		}
	}()
	w := &walker{aliases: aliases, files: map[string]*Stream{}}
	streams := descriptors{{text: []byte(Unknown)}, {}, {}}
	outermost := &scope{exported: &w.Exported, dir: dir, params: []Word{{Text: Unknown}}}
	w.code(frame{scope: outermost, streams: &streams}, &source{text: line, isLine: true})
	return &w.Script, nil
}

var errTooDeep = limitError{fmt.Errorf("it nests deeper than the limit of %d levels", maxDepth)}

func (f frame) deeper() frame {
	if f.depth++; f.depth > maxDepth {
		panic(errTooDeep)
	}
	return f
}

func (f frame) asTest() frame {
	f.tested = true
	return f
}

// subshell returns a frame whose changes stay inside it.
func (f frame) subshell() frame {
	streams := *f.streams
	f.scope, f.streams = f.child(), &streams
	return f
}

func (w *walker) spend(steps, bytes int) {
	w.steps, w.bytes = w.steps+steps, w.bytes+bytes
	if w.steps > maxSteps || w.bytes > maxBytes {
		panic(limitError{fmt.Errorf("it unfolds into more than the limit of %d steps or %d MB", maxSteps, maxBytes>>20)})
	}
}

// text walks shell code that a word holds.
func (w *walker) text(f frame, code Word) { w.code(f, &source{text: code.Text, typed: code.At}) }

func (w *walker) code(f frame, from *source) {
	text := from.text
	w.spend(1, len(text))
	f = f.deeper()
	f.source = from
	file, err := parse(text)
	switch {
	case err == nil:
		w.stmts(f, file.Stmts)
	case strings.Contains(err.Error(), "nesting is deeper"):
		panic(errTooDeep)
	default:
		w.Unparsed = append(w.Unparsed, Unparsed{text, err})
	}
}

func (w *walker) stmts(f frame, stmts []*syntax.Stmt) {
	tested := f.tested
	for i, stmt := range stmts {
		f.tested = tested && i == len(stmts)-1
		w.stmt(f, stmt)
	}
}

func (w *walker) stmt(f frame, stmt *syntax.Stmt) {
	w.spend(1, 0)
	if stmt.Background {
		f = f.subshell()
	}
	outer := f
	if len(stmt.Redirs) > 0 {
		f.streams = w.redirect(f, stmt.Redirs)
	}
	switch cmd := stmt.Cmd.(type) {
	case nil:
		if f.streams[0] != outer.streams[0] && f.streams[1].Kind == Capture { // $(<file)
			w.run(f, []Word{{Text: "cat"}})
		}
	case *syntax.CallExpr:
		if len(cmd.Args) == 1 && cmd.Args[0].Lit() == "exec" {
			*outer.streams = *f.streams
			return
		}
		w.call(f, outer, cmd)
	case *syntax.BinaryCmd:
		w.binary(f, cmd)
	case *syntax.Block:
		w.stmts(f.deeper(), cmd.Stmts)
	case *syntax.Subshell:
		w.stmts(f.subshell().deeper(), cmd.Stmts)
	case *syntax.IfClause:
		for clause := cmd; clause != nil; clause = clause.Else {
			w.stmts(f.deeper().asTest(), clause.Cond)
			w.perhaps(f.deeper(), clause.Then...)
		}
	case *syntax.CaseClause:
		w.substitutions(f, cmd.Word)
		for _, item := range cmd.Items {
			for _, pattern := range item.Patterns {
				w.substitutions(f, pattern)
			}
			w.perhaps(f.deeper(), item.Stmts...)
		}
	case *syntax.WhileClause:
		if !f.endless && !f.timed {
			f.endless = !w.bounded(f, cmd.Cond, cmd.Do)
		}
		w.stmts(f.deeper().asTest(), cmd.Cond)
		w.perhaps(f.deeper(), cmd.Do...)
	case *syntax.ForClause:
		w.forLoop(f.deeper(), cmd)
	case *syntax.FuncDecl:
		if cmd.Name != nil {
			f.define(cmd.Name.Value, function{cmd.Body, f.source})
		}
	case *syntax.DeclClause:
		w.declare(f, cmd)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			w.stmt(f.deeper(), cmd.Stmt)
		}
	case *syntax.CoprocClause:
		w.stmt(f.subshell().deeper(), cmd.Stmt)
	default: // tests and arithmetic run nothing but their substitutions
		w.substitutions(f, cmd)
	}
}

// perhaps walks statements that may not run.
func (w *walker) perhaps(f frame, stmts ...*syntax.Stmt) {
	branch := f
	branch.scope, branch.unsure = f.child(), true
	w.stmts(branch, stmts)
	f.merge(branch.scope)
}

func (w *walker) binary(f frame, cmd *syntax.BinaryCmd) {
	switch cmd.Op {
	case syntax.AndStmt:
		w.both(f, f, cmd)
	case syntax.OrStmt:
		if swallows(cmd.Y) && !f.masked {
			w.masked(f, cmd)
		} else {
			w.stmt(f.asTest(), cmd.X)
		}
		w.perhaps(f, cmd.Y)
	default:
		pipe := &Stream{Kind: Pipe}
		left, right := f.subshell(), f.subshell()
		left.streams[1], right.streams[0] = pipe, pipe
		if cmd.Op == syntax.PipeAll {
			left.streams[2] = pipe
		}
		w.stmt(left, cmd.X)
		w.stmt(right, cmd.Y)
	}
}

// both walks X && Y, each in its own frame.
func (w *walker) both(left, right frame, cmd *syntax.BinaryCmd) {
	w.stmt(left.asTest(), cmd.X)
	if isTest(cmd.X.Cmd) {
		w.perhaps(right, cmd.Y)
	} else {
		w.stmt(right, cmd.Y)
	}
}

// masked walks what stands before "|| true". In "A && B || true" that is meant for B, unless B cannot fail.
func (w *walker) masked(f frame, or *syntax.BinaryCmd) {
	covered := f.asTest()
	covered.masked, covered.unmask = true, unmask(f, or)
	chain, isBinary := or.X.Cmd.(*syntax.BinaryCmd)
	if isBinary && chain.Op == syntax.AndStmt && !swallows(chain.Y) {
		w.both(f, covered, chain)
	} else {
		w.stmt(covered, or.X)
	}
}

// swallows reports whether stmt, run after a failure, does nothing but succeed.
func swallows(stmt *syntax.Stmt) bool {
	all := func(stmts ...*syntax.Stmt) bool {
		return !slices.ContainsFunc(stmts, func(s *syntax.Stmt) bool { return !swallows(s) })
	}
	switch cmd := stmt.Cmd.(type) {
	case *syntax.Block:
		return all(cmd.Stmts...)
	case *syntax.Subshell:
		return all(cmd.Stmts...)
	case *syntax.BinaryCmd:
		return all(cmd.X, cmd.Y)
	case *syntax.CallExpr:
		if len(cmd.Args) == 0 {
			return false
		}
		switch ProgramName(cmd.Args[0].Lit()) {
		case "true", ":", "echo", "printf":
			return true
		case "exit", "return":
			return len(cmd.Args) == 2 && cmd.Args[1].Lit() == "0"
		}
	}
	return false
}

func (w *walker) forLoop(f frame, loop *syntax.ForClause) {
	iteration, ok := loop.Loop.(*syntax.WordIter)
	if !ok {
		w.substitutions(f, loop.Loop)
		header, _ := loop.Loop.(*syntax.CStyleLoop)
		if !f.endless && !f.timed {
			f.endless = !w.boundedFor(f, header, loop.Do)
		}
		w.perhaps(f, loop.Do...)
		return
	}
	items := f.params
	if iteration.InPos.IsValid() {
		items = w.fields(f, iteration.Items)
	}
	turn := func(item Word) {
		f.set(iteration.Name.Value, scalar(item))
		w.stmts(f, loop.Do)
	}
	shapes, passedOver := sampler{}, false
	for i, item := range items {
		isLast := i == len(items)-1
		if w.steps > maxSampled && !isLast {
			passedOver = true
			break
		}
		if shapes.isNew(item) || w.steps <= maxUnrolled || isLast {
			turn(item)
		} else {
			passedOver = true
		}
	}
	if passedOver {
		turn(Word{Text: Unknown})
	}
}
