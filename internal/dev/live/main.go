// Command live plays a day's work in one scratch repository, and reports whether each
// of safegh's assumptions about GitHub held. `make test-live` runs it with the user's login,
// and its own tests run it against the fake.
//
// The assumptions are tables, listed in assumption.go. What safegh does is tried with the real
// program. Plain gh sets the scene, looks at the result and cleans up, so that safegh is
// never its own judge and the cleaning does not depend on an assumption.
package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/term"

	"github.com/safegh/safegh/internal/repo"
)

const (
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130
)

type options struct {
	repo     repo.Name
	safegh   string
	picked   []assumption
	pace     time.Duration
	patience time.Duration
}

func main() {
	opts, err := parse()
	if err == nil {
		err = confirm(opts.repo)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "test-live:", err)
		os.Exit(exitUsage)
	}
	os.Exit(run(opts))
}

func parse() (opts options, err error) {
	name := flag.String("repo", "", "the scratch repository")
	only := flag.String("only", "", "a regular expression that picks assumptions by name")
	flag.StringVar(&opts.safegh, "safegh", "bin/safegh", "the program to try")
	flag.DurationVar(&opts.pace, "pace", time.Second, "the pause before each write, and between reads that wait")
	flag.DurationVar(&opts.patience, "patience", time.Minute, "how long GitHub may take to show a change")
	flag.Parse()

	if *name == "" {
		return opts, errors.New("name a repository that you have set aside: make test-live REPO=owner/scratch")
	}
	if opts.repo, err = repo.Parse(*name, cmp.Or(os.Getenv("GH_HOST"), repo.PublicHost)); err != nil {
		return opts, fmt.Errorf("REPO: %w", err)
	}
	pattern, err := regexp.Compile(*only)
	if err != nil {
		return opts, fmt.Errorf("ONLY: %w", err)
	}
	opts.picked = slices.DeleteFunc(assumptions(), func(a assumption) bool { return !pattern.MatchString(a.name) })
	if len(opts.picked) == 0 {
		return opts, fmt.Errorf("ONLY: no assumption's name matches %q", *only)
	}
	return opts, nil
}

const warning = `This writes to %s/%s with your gh login, for several minutes.
It makes issues, pull requests, comments, a label and branches. It protects two of those branches,
and merges into two others.
It leaves the default branch, every other repository and your own safegh policy and log alone.
It mentions nobody, but the repository's watchers are notified and its workflows may run.
It cleans up, after Ctrl-C too. %s
Go on? [y/N] `

func confirm(name repo.Name) error {
	if !term.IsTerminal(int(os.Stdin.Fd())) || !term.IsTerminal(int(os.Stderr.Fd())) {
		return errors.New("it asks before it writes, and so needs a terminal; nothing was sent")
	}
	fmt.Fprintf(os.Stderr, warning, name.Host, name.FullName(), whatStays)
	line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
	if answer := strings.ToLower(strings.TrimSpace(line)); answer != "y" && answer != "yes" {
		return errors.New("nothing was sent")
	}
	return nil
}

func run(opts options) int {
	// Ctrl-C also ends a tee that reads the report, and the SIGPIPE after that must not stop the cleaning.
	ctx, release := signal.NotifyContext(context.Background(),
		os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	defer release()

	d, err := begin(ctx, opts)
	if err != nil {
		fmt.Fprintf(os.Stderr, "test-live: %v\nNothing was written.\n", err)
		return exitFailed
	}
	defer os.RemoveAll(d.scratch)
	fmt.Printf("All that this run makes has %s in its name.\n\n", d.tag)

	counts := map[outcome]int{}
	for _, a := range opts.picked {
		found := d.try(a)
		counts[found.outcome]++
		fmt.Print(found.report(a))
	}
	fmt.Printf("\n%d held, %d not held, %d not tried.\n",
		counts[held], counts[notHeld], counts[outOfReach]+counts[cutShort])

	fmt.Println("Cleaning up.")
	left := d.cleanUp()
	for _, problem := range left {
		fmt.Println("Left for you:", problem)
	}
	if len(left) == 0 {
		fmt.Println("Cleaned up.")
	}
	fmt.Println(whatStays)

	switch {
	case ctx.Err() != nil:
		return exitInterrupted
	case counts[notHeld]+counts[cutShort]+len(left) > 0:
		return exitFailed
	}
	return 0
}
