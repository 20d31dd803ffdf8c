package review

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"

	"github.com/google/go-github/v66/github"

	"github.com/safegh/safegh/review/internal/joblog"
)

// logLimit is the time for one whole log. A log that stalls for requestLimit ends sooner.
const logLimit = 3 * time.Minute

// A LogLine is a line of a job's log, without its timestamp and colours. A long one has lost its middle.
type LogLine struct {
	Number int    `json:"number"`
	Text   string `json:"text"`
	Rank   int    `json:"-"` // the lower, the more it explains
}

// BestLines returns the limit lines of the failure's log that explain most, in the log's order.
func (f Failure) BestLines(limit int) []LogLine {
	lines := make([]joblog.Line, len(f.Log))
	for i, line := range f.Log {
		lines[i] = joblog.Line(line)
	}
	return logLines(joblog.Best(lines, limit))
}

func logLines(lines []joblog.Line) []LogLine {
	converted := make([]LogLine, len(lines))
	for i, line := range lines {
		converted[i] = LogLine(line)
	}
	return converted
}

// readSteps names the steps that failed, and returns when they ran. A log does not say which step a line is from.
func (r *failureReader) readSteps(ctx context.Context, f *Failure) ([]joblog.Span, error) {
	job, _, err := r.rest.Actions.GetWorkflowJobByID(ctx, r.repo.Owner, r.repo.Repo, f.checkRunID)
	if err != nil {
		return nil, err
	}
	var spans []joblog.Span
	for _, step := range job.Steps {
		if slices.Contains([]string{"failure", "timed_out", "cancelled"}, step.GetConclusion()) {
			f.Steps = append(f.Steps, step.GetName())
			spans = append(spans, joblog.Span{Start: step.GetStartedAt().Time, End: step.GetCompletedAt().Time})
		}
	}
	return spans, nil
}

// readLog streams the log, which GitHub serves by a redirect to its storage.
func (r *failureReader) readLog(ctx context.Context, f *Failure, failed []joblog.Span) error {
	ctx, cancel := context.WithTimeoutCause(ctx, logLimit, silence{after: logLimit})
	defer cancel()
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	stall := time.AfterFunc(requestLimit, func() { giveUp(silence{after: requestLimit}) })
	defer stall.Stop()

	address := fmt.Sprintf("%srepos/%s/actions/jobs/%d/logs", r.site.REST(), r.repo.FullName(), f.checkRunID)
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	resp, err := r.streams.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if err := github.CheckResponse(resp); err != nil {
		return err
	}
	lines, err := joblog.Read(watchedReader{Reader: resp.Body, stall: stall}, failed, r.lines)
	f.Log = logLines(lines)
	if err != nil {
		return fmt.Errorf("it broke off, so the cause may be missing: %w", err)
	}
	return nil
}

// A watchedReader puts off a timer for as long as bytes arrive.
type watchedReader struct {
	io.Reader
	stall *time.Timer
}

func (w watchedReader) Read(p []byte) (int, error) {
	w.stall.Reset(requestLimit)
	return w.Reader.Read(p)
}
