package main

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/cli/go-gh/v2/pkg/config"

	"github.com/safegh/safegh/internal/repo"
)

// A day is one run. Its methods end the check that calls them if a step fails.
type day struct {
	options
	ctx      context.Context
	tag      string // in the name of all that the run makes
	scratch  string
	home     string // the present check's folder, in scratch
	ghConfig string

	repoID, repoNumber string
	defaultBranch, tip string
	isPrivate          bool
	login              string

	// What several checks share is made when the first asks for it.
	issue func() conversation
	pull  func() conversation
	label func() string

	opened []conversation
	chores []chore
}

// A conversation is an issue or pull request that the run opened.
type conversation struct {
	typeName, number, id string
	branch, file         string // of a pull request
}

// begin reads the repository, and writes nothing to it.
func begin(ctx context.Context, opts options) (d *day, err error) {
	d = &day{options: opts, ctx: ctx, tag: "safegh-live-" + strings.ToLower(rand.Text()[:8])}
	d.issue = sync.OnceValue(func() conversation { return d.newIssue("shared") })
	d.pull = sync.OnceValue(func() conversation { return d.newPull("shared", d.defaultBranch) })
	d.label = sync.OnceValue(d.newLabel)

	if d.safegh, err = filepath.Abs(opts.safegh); err != nil {
		return nil, err
	}
	if _, err = exec.LookPath(d.safegh); err != nil {
		return nil, err
	}
	if d.ghConfig, err = filepath.Abs(config.ConfigDir()); err != nil {
		return nil, err
	}
	if d.scratch, err = os.MkdirTemp("", "safegh-live-"); err != nil {
		return nil, err
	}
	if found := attempt(d.survey); found.outcome != held {
		_ = os.RemoveAll(d.scratch)
		return nil, errors.New(strings.TrimSpace(found.detail))
	}
	return d, nil
}

func (d *day) survey() {
	d.startAfresh("survey")
	var name, canPush, private string
	unpack(d.get(d.path(), ".full_name, .permissions.push == true, .private, .node_id, .id, .default_branch"),
		&name, &canPush, &private, &d.repoID, &d.repoNumber, &d.defaultBranch)
	if !strings.EqualFold(name, d.repo.FullName()) {
		stop(cutShort, "%s has moved to %s, which is not the repository that you agreed to.", d.repo, name)
	}
	if canPush != "true" {
		stop(cutShort, "Your login cannot push to %s.", d.repo)
	}
	d.repo = repo.FromFullName(d.repo.Host, name) // in the letter case that refusals will have
	d.isPrivate = private == "true"
	d.login = d.get("user", ".login")
	d.tip = d.node(d.repoID, "...on Repository{defaultBranchRef{target{oid}}}", `.defaultBranchRef.target.oid // ""`)
	if d.tip == "" {
		stop(cutShort, "%s is empty. Give it a first commit, such as a README.", d.repo)
	}
}

// unpack gives each variable one word of a command's output.
func unpack(output string, variables ...*string) {
	words := strings.Fields(output)
	if len(words) != len(variables) {
		stop(cutShort, "Expected %d values from GitHub, and got %q.", len(variables), output)
	}
	for i, word := range words {
		*variables[i] = word
	}
}

func (d *day) named(name string) string { return d.tag + "-" + name }

// description is long enough for no rule to take it for a stand-in.
const description = "Made by the live test of safegh, which closes it again."

func (d *day) open(c conversation, collection, name string, args ...string) conversation {
	args = append(args, "-f", "title="+d.named(name), "-f", "body="+description, "--jq", ".number, .node_id")
	unpack(d.write("POST", d.path(collection), args...), &c.number, &c.id)
	d.opened = append(d.opened, c)
	return c
}

func (d *day) newIssue(name string) conversation {
	return d.open(conversation{typeName: "Issue"}, "issues", name)
}

// newPull opens a pull request that adds a file of three lines.
func (d *day) newPull(name, base string) conversation {
	pr := conversation{typeName: "PullRequest", branch: d.newBranch(name), file: d.named(name) + ".txt"}
	d.write("PUT", d.path("contents", pr.file), fileFields(pr.branch, "one\ntwo\nthree\n")...)
	return d.open(pr, "pulls", name, "-f", "head="+pr.branch, "-f", "base="+base)
}

func fileFields(branch, content string) []string {
	return []string{
		"-f", "branch=" + branch, "-f", "message=Change a scratch file",
		"-f", "content=" + base64.StdEncoding.EncodeToString([]byte(content)),
	}
}

func (d *day) newBranch(name string) string {
	d.write("POST", d.path("git/refs"), "-f", "ref=refs/heads/"+d.named(name), "-f", "sha="+d.tip)
	return d.named(name)
}

func (d *day) branchPath(branch string) string { return d.path("git/refs/heads", branch) }

// tipOf returns a branch's commit, or "" if there is no such branch.
func (d *day) tipOf(branch string) string {
	fields := `...on Repository{ref(qualifiedName:"refs/heads/` + branch + `"){target{oid}}}`
	return d.node(d.repoID, fields, `.ref.target.oid // ""`)
}

func (d *day) newLabel() string {
	d.write("POST", d.path("labels"), "-f", "name="+d.tag, "-f", "color=ededed")
	return d.tag
}

// A post is a comment, review or reaction, by the two names that REST gives it.
type post struct{ number, id string }

func (d *day) post(path string, args ...string) (p post) {
	unpack(d.write("POST", path, append(args, "--jq", ".id, .node_id")...), &p.number, &p.id)
	return p
}

func (d *day) comment(c conversation, body string) post {
	return d.post(d.path("issues", c.number, "comments"), "-f", "body="+body)
}

// thread opens a review thread on a line of a pull request's file.
func (d *day) thread(pr conversation, line, body string) post {
	return d.post(d.path("pulls", pr.number, "comments"), d.lineComment(pr, line, body)...)
}

// lineComment returns the fields of the request that opens a thread.
func (d *day) lineComment(pr conversation, line, body string) []string {
	return []string{
		"-f", "body=" + body, "-f", "commit_id=" + d.tipOf(pr.branch),
		"-f", "path=" + pr.file, "-F", "line=" + line, "-f", "side=RIGHT",
	}
}
