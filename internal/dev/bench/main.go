// Command bench measures safegh beside plain gh, against the fake GitHub.
// It prints each figure next to its target, and fails only if
// a command does: a time is never a test.
//
//	go run ./internal/dev/bench [-runs N] [SECTION...]
//
// A section is one file that calls [register].
package main

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/safegh/safegh/internal/dev/sandbox"
)

// A section fills one table, in a sandbox of its own.
type section struct {
	title   string
	measure func(*bench) error
}

var sections = map[string]section{}

func register(name, title string, measure func(*bench) error) {
	sections[name] = section{title, measure}
}

// A bench is what a section works with.
type bench struct {
	*sandbox.Sandbox
	safegh string // the program's path
	runs   int    // of each command that is timed
	table  *tabwriter.Writer
}

func (b *bench) row(cells ...any) {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		texts[i] = fmt.Sprint(cell)
	}
	fmt.Fprintln(b.table, strings.Join(texts, "\t"))
}

// against words a figure and the most that it should be.
func against[N int | float64](format string, figure, limit N) string {
	text := fmt.Sprintf(format+" (target "+format+")", figure, limit)
	if figure > limit {
		text += " MISSED"
	}
	return text
}

func main() {
	runs := flag.Int("runs", 41, "how often to run each timed command")
	flag.Parse()
	if err := run(flag.Args(), *runs); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(names []string, runs int) error {
	all := slices.Sorted(maps.Keys(sections))
	if len(names) == 0 {
		names = all
	}
	for _, name := range names {
		if !slices.Contains(all, name) {
			return fmt.Errorf("%q is not a section; the sections are %s", name, strings.Join(all, ", "))
		}
	}
	if runs < 1 {
		return fmt.Errorf("-runs is %d, and must be at least 1", runs)
	}
	dir, err := os.MkdirTemp("", "safegh-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	safegh, err := sandbox.Build(dir)
	if err != nil {
		return err
	}
	b := &bench{safegh: safegh, runs: runs, table: tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)}
	if err := b.inSandbox(dir, describeMachine); err != nil {
		return err
	}
	for _, name := range names {
		fmt.Printf("\n%s: %s\n", name, sections[name].title)
		if err := b.inSandbox(dir, sections[name].measure); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func (b *bench) inSandbox(parent string, measure func(*bench) error) error {
	dir, err := os.MkdirTemp(parent, "")
	if err != nil {
		return err
	}
	if b.Sandbox, err = sandbox.New(dir); err != nil {
		return err
	}
	defer b.Close()
	if err := measure(b); err != nil {
		return err
	}
	return b.table.Flush()
}

func describeMachine(b *bench) error {
	out, err := b.Command(b.GH, "--version").Output()
	if err != nil {
		return fmt.Errorf("gh --version: %w", err)
	}
	gh, _, _ := strings.Cut(string(out), "\n")
	b.row(fmt.Sprintf("%s; %s; %s/%s, %d CPUs; medians of %d runs", gh, runtime.Version(), runtime.GOOS, runtime.GOARCH,
		runtime.NumCPU(), b.runs))
	return nil
}
