package main

import (
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/safegh/safegh/internal/dev/fakegithub"
)

const (
	fewThreads, manyThreads = 400, 4000
	maxListingRatio         = 12.0 // for ten times the threads
	maxListingRuns          = 3
	threadsPerRow           = 10 // of a batch
)

// A crowd is a kind of pull request with many threads. Only a thread's number tells it from the others.
type crowd struct {
	name  string
	place func(i int) (path string, line int)
	text  string // with a place for the number
}

var crowds = []crowd{
	{
		name:  "40 files",
		place: func(i int) (string, int) { return fmt.Sprintf("pkg%d/widget.go", i%40), i + 1 },
		text:  "Variable v%d_ could use a clearer name, since it says little about what it holds.",
	},
	{
		name:  "one line, same opening",
		place: func(int) (string, int) { return "widget.go", 1 },
		text:  "This could use a clearer name, since it says little about what it holds. Rename v%d_ here.",
	},
	{
		name:  "one line, Japanese",
		place: func(int) (string, int) { return "widget.go", 1 },
		text:  "この関数ではデータが空のときに問題が起きるので、変数v%d_を確認してください。",
	},
}

// A threadsJob is a command on a pull request with so many threads.
type threadsJob struct {
	name    string
	command func(b *bench, number string, threads int) *exec.Cmd
}

var threadsJobs = []threadsJob{
	{name: "piped", command: func(b *bench, number string, _ int) *exec.Cmd {
		return b.Command(b.safegh, "pr", "threads", number)
	}},
	{name: "terminal", command: func(b *bench, number string, _ int) *exec.Cmd {
		cmd := b.Command(b.safegh, "pr", "threads", number)
		cmd.Env = append(cmd.Env, "GH_FORCE_TTY=120")
		return cmd
	}},
	{name: "JSON", command: func(b *bench, number string, _ int) *exec.Cmd {
		return b.Command(b.safegh, "pr", "threads", number, "--json", "flags,comments")
	}},
	{name: "batch, dry run", command: func(b *bench, number string, threads int) *exec.Cmd {
		var rows strings.Builder
		for i := 0; i < threads; i += threadsPerRow {
			fmt.Fprintf(&rows, `{"match": "v%d_", "body": "Renamed."}`+"\n", i)
		}
		cmd := b.Command(b.safegh, "pr", "reply", number, "--batch", "-", "--dry-run")
		cmd.Stdin = strings.NewReader(rows.String())
		return cmd
	}},
}

func init() {
	register("threads", "safegh's processor time for 400 and 4,000 threads", measureThreads)
}

func measureThreads(b *bench) error {
	b.row("threads", "job", fewThreads, manyThreads, "ratio")
	for i, c := range crowds {
		numbers := map[int]int{fewThreads: 100 + i, manyThreads: 200 + i}
		for threads, number := range numbers {
			b.addCrowd(c, number, threads)
		}
		for _, job := range threadsJobs {
			took := map[int]sample{}
			for threads, number := range numbers {
				median, err := b.processorTime(func() *exec.Cmd { return job.command(b, strconv.Itoa(number), threads) })
				if err != nil {
					return err
				}
				took[threads] = sample{time: median}
			}
			few, many := took[fewThreads], took[manyThreads]
			ratio := against("%.1f", many.time.Seconds()/few.time.Seconds(), maxListingRatio)
			b.row(c.name, job.name, few.milliseconds(), many.milliseconds(), ratio)
		}
	}
	return nil
}

func (b *bench) addCrowd(c crowd, number, threads int) {
	b.GitHub.AddPullRequest("acme/widgets", number, "feature/x")
	for i := range threads {
		path, line := c.place(i)
		comments := []fakegithub.Comment{{Author: "hubot", Body: fmt.Sprintf(c.text, i)}}
		b.GitHub.AddThread("acme/widgets", number, fakegithub.Thread{Path: path, Line: line, Comments: comments})
	}
}

// processorTime returns a command's median, which unlike its wall time leaves out the fake's work.
func (b *bench) processorTime(command func() *exec.Cmd) (time.Duration, error) {
	var times []time.Duration
	for range min(b.runs, maxListingRuns) {
		cmd := command()
		if _, err := b.once(cmd); err != nil {
			return 0, err
		}
		times = append(times, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
	}
	slices.Sort(times)
	return times[len(times)/2], nil
}
