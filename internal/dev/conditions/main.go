// Command conditions lists the conditions that are too tangled to check by eye: those
// that join more than four terms, and those that mix && and || without parentheses.
// The remedy is a name for a part. No linter of golangci-lint's counts a condition's terms.
//
//	go run ./internal/dev/conditions FILE...
package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
)

const maxTerms = 4

func main() {
	failed := false
	for _, path := range os.Args[1:] {
		faults, err := inspect(path, nil)
		if err != nil {
			faults = []string{err.Error()}
		}
		for _, fault := range faults {
			fmt.Println(fault)
			failed = true
		}
	}
	if failed {
		os.Exit(1)
	}
}

// inspect words each tangled condition of a file, which is read from path if source is nil.
func inspect(path string, source any) (faults []string, err error) {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, path, source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	counted := map[ast.Expr]bool{}
	for node := range ast.Preorder(file) {
		condition, ok := logical(node)
		if !ok || counted[condition] {
			continue
		}
		m := measure{counted: counted}
		m.add(condition)
		switch at := positions.Position(condition.Pos()); {
		case m.terms > maxTerms:
			faults = append(faults, fmt.Sprintf("%s: this condition has %d terms, and the limit is %d", at, m.terms, maxTerms))
		case m.mixed:
			faults = append(faults, fmt.Sprintf("%s: this condition mixes && and || without parentheses", at))
		}
	}
	return faults, nil
}

// logical returns node if it joins two terms with && or ||.
func logical(node ast.Node) (*ast.BinaryExpr, bool) {
	binary, ok := node.(*ast.BinaryExpr)
	return binary, ok && (binary.Op == token.LAND || binary.Op == token.LOR)
}

// A measure is taken of one condition.
type measure struct {
	terms   int
	mixed   bool
	counted map[ast.Expr]bool // the parts of a condition, which are not conditions of their own
}

func (m *measure) add(expr ast.Expr) {
	expr = ast.Unparen(expr)
	if negation, ok := expr.(*ast.UnaryExpr); ok && negation.Op == token.NOT {
		m.add(negation.X)
		return
	}
	condition, ok := logical(expr)
	if !ok {
		m.terms++
		return
	}
	m.counted[condition] = true
	for _, side := range []ast.Expr{condition.X, condition.Y} {
		if inner, ok := logical(side); ok && inner.Op != condition.Op {
			m.mixed = true
		}
		m.add(side)
	}
}
