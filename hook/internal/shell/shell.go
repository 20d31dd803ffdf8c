// Package shell finds the commands that a line of bash would run, without running any.
//
// Begin with [Walk]. It follows control flow, variables, wrappers such as env
// and xargs, and text that is handed to another shell. Text that is only data
// yields no command. What cannot be known, such as a program's output, stands
// in a word as [Unknown]. Scripts on disk are not read.
package shell

import (
	"path/filepath"
	"strings"
)

// Unknown stands in a word's text for each part whose value is not known.
const Unknown = "\uFFFC"

// Anything stands in a path for whatever find would come upon in a folder. It is unknown too.
const Anything = Unknown + "*"

// Branch stands in a word for the name that git gave as the current branch's. It is unknown too.
const Branch = Unknown + "branch"

// AsksBranch reports whether c prints [Branch].
func AsksBranch(c *Command) bool {
	if c.Name != "git" {
		return false
	}
	args := Syntax{}.Read(c.Args)
	switch strings.Join(Texts(args.Operands), " ") {
	case "branch":
		return args.Has("--show-current")
	case "rev-parse HEAD", "rev-parse @":
		return args.Has("--abbrev-ref")
	case "symbolic-ref HEAD":
		return args.Has("--short")
	}
	return false
}

// A Script is what a line would do.
type Script struct {
	Commands []*Command // in the order in which they start; a wrapper precedes what it runs
	Written  []*Stream  // files that redirections write on this machine
	Exported []string   // each NAME=value that the line puts in an environment
	Unparsed []Unparsed
}

// Unparsed is text that a shell would be given and that is not bash.
type Unparsed struct {
	Text string
	Err  error
}

// A Command is one run of a program or builtin.
type Command struct {
	Name string // without folder or .exe, in lower case; Unknown if it is
	Args []Word // after gh's aliases
	// Typed is the command as it stands in the line, the program first.
	Typed []Word
	Dir   string // may hold Unknown

	Stdin, Stdout, Stderr *Stream

	// Unmask removes what swallows its failure, if it is Masked.
	Unmask Edit

	Wraps   bool // it only runs the commands that follow it, as sudo and bash -c do
	Masked  bool // its failure is swallowed, as by "|| true"
	Perhaps bool // it is in a branch that may not be taken
	Endless bool // it is in a loop with no counter, deadline or timeout around it
	Traced  bool // the shell prints its words before it runs, as after set -x
	Remote  bool // it runs on another machine or in a container

	env   *setting
	files map[string]*Stream
	index int // in the script's commands
}

// File returns what the command would read from a file, "-" being stdin. It is
// unknown unless the line itself has written that file by then.
func (c *Command) File(name string) Word {
	if name == "-" || name == "/dev/stdin" {
		return c.Stdin.Content()
	}
	for file := c.files[c.Path(name)]; file != nil; file = file.replaces {
		if file.since <= c.index {
			return file.Content()
		}
	}
	return Word{Text: Unknown}
}

// Env returns the value that the line itself gives a variable in the command's
// environment. One that the line removes is changed, and empty.
func (c *Command) Env(name string) (value string, changed bool) { return c.env.lookUp(name) }

// EnvNames returns the variables that the line sets for the command, the latest first.
func (c *Command) EnvNames() []string {
	var names []string
	for s := c.env; s != nil && s.name != everyVariable; s = s.earlier {
		names = append(names, s.name)
	}
	return names
}

// Path returns the absolute path that a word names for this command.
func (c *Command) Path(name string) string { return Path(c.Dir, name) }

// Spelled is Path as the system is given it. After a link, ".." and a final slash lead elsewhere than they seem to.
func (c *Command) Spelled(name string) string { return Spelled(c.Dir, name) }

// Path returns the clean path that name leads to from dir.
func Path(dir, name string) string { return filepath.Clean(Spelled(dir, name)) }

// Spelled is Path without the cleaning.
func Spelled(dir, name string) string {
	if filepath.IsAbs(name) || strings.HasPrefix(name, Unknown) || dir == "" {
		return name
	}
	return dir + "/" + name
}

// A setting is one change to the environment. Commands share the earlier ones.
type setting struct {
	name, value string
	earlier     *setting
}

const everyVariable = "*" // env -i

func (s *setting) lookUp(name string) (value string, changed bool) {
	for ; s != nil; s = s.earlier {
		if s.name == name || s.name == everyVariable {
			return s.value, true
		}
	}
	return "", false
}
