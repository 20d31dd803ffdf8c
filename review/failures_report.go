package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/google/go-github/v66/github"
)

// This file reads what a failing check has reported, apart from its log.

// An Annotation is a check's remark on a place in the code.
type Annotation struct {
	Level   string `json:"level"` // failure, warning or notice
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Title   string `json:"title"`
	Message string `json:"message"`
}

const (
	restPageSize = 100
	mostPages    = 10 // of one check's annotations, or of a commit's statuses
)

type failureReader struct {
	*Client
	repo         Repo
	lines        int
	descriptions func() (map[string]string, error) // of the head's commit statuses, by name
}

func (c *Client) newFailureReader(ctx context.Context, name Repo, head string, lines int) *failureReader {
	r := &failureReader{Client: c, repo: name, lines: lines}
	r.descriptions = sync.OnceValues(func() (map[string]string, error) { return r.readDescriptions(ctx, head) })
	return r
}

func (r *failureReader) explain(ctx context.Context, f *Failure) {
	switch {
	case f.isJob():
		f.note("annotations", r.readAnnotations(ctx, f), "Checks")
		spans, err := r.readSteps(ctx, f)
		f.note("steps", err, "Actions")
		err = r.readLog(ctx, f, spans)
		f.note("log", err, "Actions")
		if answer, ok := errors.AsType[*github.ErrorResponse](err); ok && answer.Response.StatusCode == http.StatusGone {
			f.LogCommand = ""
		}
	case f.checkRunID != 0:
		f.note("annotations", r.readAnnotations(ctx, f), "Checks")
		f.note("summary", r.readSummary(ctx, f), "Checks")
	case !f.ofActions:
		descriptions, err := r.descriptions()
		f.Summary = descriptions[f.Name]
		f.note("description", err, "Commit statuses")
	}
}

// note names a part that could not be read, if err is not nil.
func (f *Failure) note(what string, err error, permission string) {
	if err == nil {
		return
	}
	why := plain(err).Error()
	if answer, ok := errors.AsType[*github.ErrorResponse](err); ok {
		switch answer.Response.StatusCode {
		case http.StatusGone:
			why = "it has expired"
		case http.StatusForbidden:
			why += fmt.Sprintf(`; the token needs the permission "%s: read"`, permission)
		}
	}
	f.Unread = append(f.Unread, Unread{What: what, Why: why})
}

// eachRESTPage calls read for each page of a list, up to mostPages.
func eachRESTPage(read func(*github.ListOptions) (*github.Response, error)) error {
	page := &github.ListOptions{PerPage: restPageSize}
	for range mostPages {
		resp, err := read(page)
		if err != nil || resp.NextPage == 0 {
			return err
		}
		page.Page = resp.NextPage
	}
	return fmt.Errorf("only the first %d are read", mostPages*restPageSize)
}

// readAnnotations puts the failures first.
func (r *failureReader) readAnnotations(ctx context.Context, f *Failure) error {
	var failures, others []Annotation
	err := eachRESTPage(func(page *github.ListOptions) (*github.Response, error) {
		list, resp, err := r.rest.Checks.ListCheckRunAnnotations(ctx, r.repo.Owner, r.repo.Repo, f.checkRunID, page)
		for _, a := range list {
			read := Annotation{
				Level: a.GetAnnotationLevel(), Path: a.GetPath(), Line: a.GetStartLine(),
				Title: a.GetTitle(), Message: a.GetMessage(),
			}
			if read.Level == "failure" {
				failures = append(failures, read)
			} else {
				others = append(others, read)
			}
		}
		return resp, err
	})
	f.Annotations = append(f.Annotations, slices.Concat(failures, others)...)
	return err
}

func (r *failureReader) readSummary(ctx context.Context, f *Failure) error {
	run, _, err := r.rest.Checks.GetCheckRun(ctx, r.repo.Owner, r.repo.Repo, f.checkRunID)
	output := run.GetOutput()
	f.Summary = strings.TrimSpace(output.GetTitle() + "\n" + cmp.Or(output.GetSummary(), output.GetText()))
	return err
}

func (r *failureReader) readDescriptions(ctx context.Context, head string) (map[string]string, error) {
	descriptions := map[string]string{}
	err := eachRESTPage(func(page *github.ListOptions) (*github.Response, error) {
		combined, resp, err := r.rest.Repositories.GetCombinedStatus(ctx, r.repo.Owner, r.repo.Repo, head, page)
		if err != nil {
			return nil, err
		}
		for _, status := range combined.Statuses {
			descriptions[status.GetContext()] = status.GetDescription()
		}
		return resp, nil
	})
	return descriptions, err
}
