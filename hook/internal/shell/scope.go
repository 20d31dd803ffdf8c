package shell

import (
	"os"
	"slices"
	"strings"
)

// A scope holds one shell's variables, functions and folder. A subshell's lies over its parent's.
type scope struct {
	parent    *scope
	variables map[string]variable
	functions map[string]function

	dir, previousDir string
	pushed           []string // by pushd
	params           []Word
	env              *setting
	exportsAll       bool      // set -a
	exitsOnError     bool      // set -e
	traces           bool      // set -x
	exported         *[]string // the script's
}

type variable struct {
	values  []string
	isArray bool
	isUnset bool
	origin  Origin
}

func scalar(w Word) variable { return variable{values: []string{w.Text}, origin: w.Origin} }

// These are the same for the agent's shell as for its hook. Any other variable
// may have been changed by an earlier call, and is unknown.
var inherited = []string{
	"HOME", "USER", "TMPDIR", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME",
	"GH_CONFIG_DIR", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "COPILOT_HOME", "HERMES_HOME",
}

func (s *scope) child() *scope {
	child := *s
	child.parent, child.variables, child.functions = s, nil, nil
	return &child
}

func (s *scope) get(name string) (variable, bool) {
	for at := s; at != nil; at = at.parent {
		if v, ok := at.variables[name]; ok {
			return v, true
		}
	}
	if name == "PWD" {
		return scalar(Word{Text: s.dir}), true
	}
	if value := os.Getenv(name); value != "" && slices.Contains(inherited, name) {
		return scalar(Word{Text: value}), true
	}
	return variable{}, false
}

func (s *scope) set(name string, v variable) {
	if s.variables == nil {
		s.variables = map[string]variable{}
	}
	s.variables[name] = v
	if _, exported := os.LookupEnv(name); exported || s.exportsAll || s.isExported(name) {
		s.export(name)
	}
}

// function returns one with no body if there is none of that name.
func (s *scope) function(name string) function {
	for at := s; at != nil; at = at.parent {
		if fn, ok := at.functions[name]; ok {
			return fn
		}
	}
	return function{}
}

func (s *scope) define(name string, fn function) {
	if s.functions == nil {
		s.functions = map[string]function{}
	}
	s.functions[name] = fn
}

func (s *scope) isExported(name string) bool {
	_, changed := s.env.lookUp(name)
	return changed
}

func (s *scope) export(name string) {
	if v, ok := s.get(name); ok {
		s.env = &setting{name, strings.Join(v.values, " "), s.env}
		*s.exported = append(*s.exported, name+"="+s.env.value[:min(len(s.env.value), 100)])
	}
}

func (s *scope) setEnv(name string, value Word) {
	s.set(name, scalar(value))
	s.export(name)
}

func (s *scope) unset(name string) {
	s.set(name, variable{isUnset: true})
	s.export(name)
}

// merge takes over what a branch did. A variable that has one value if the
// branch ran and another if it did not is unknown from here on.
func (s *scope) merge(branch *scope) {
	if s.variables == nil {
		s.variables = map[string]variable{}
	}
	for name, v := range branch.variables {
		// An array that a branch added to keeps the longer list.
		old, _ := s.get(name)
		hadValue := strings.Join(old.values, "") != ""
		if hadValue && !v.isArray && !slices.Equal(old.values, v.values) {
			v.values = []string{Unknown}
			v.origin.add(old.origin)
		}
		s.variables[name] = v
	}
	for name, fn := range branch.functions {
		s.define(name, fn)
	}
	s.dir, s.previousDir, s.pushed = branch.dir, branch.previousDir, branch.pushed
	s.env, s.params = branch.env, branch.params
}
