package fakegithub

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

// This file holds what checks report: Actions jobs with their logs, annotations, and commit statuses.

// A Job is a finished job of an Actions workflow.
type Job struct {
	Workflow, Name, Conclusion string
	Steps                      []Step
	// Log opens the job's log. It has expired if Log is nil.
	Log func() io.Reader
}

// A Step is one step of a [Job].
type Step struct {
	Name       string    `json:"name"`
	Conclusion string    `json:"conclusion"`
	Started    time.Time `json:"started_at"`
	Completed  time.Time `json:"completed_at"`
}

// LogOf is a [Job]'s Log for a text.
func LogOf(text string) func() io.Reader { return func() io.Reader { return strings.NewReader(text) } }

// AddJob adds a job to a pull request's head, in a workflow run of its own, and returns its check run.
func (s *Server) AddJob(repo string, number int, job Job) *Node {
	run := s.AddCheck(repo, number, job.Name, job.Conclusion)
	s.SetWorkflow(run, job.Workflow, "COMPLETED")
	return run.Set("job", job)
}

// Annotate adds an annotation to a check run. Its level is failure, warning or notice.
func (s *Server) Annotate(run *Node, level, path string, line int, message string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	annotation := fields{"annotation_level": level, "path": path, "start_line": line, "message": message}
	run.fields["remarks"] = append(items(run.get("remarks")), annotation)
}

var jobRoutes = []route{
	on("GET", "/check-runs/#", about(firstOwned("CheckRun"), (*restCall).showCheckRun)),
	on("GET", "/check-runs/#/annotations", about(firstOwned("CheckRun"), (*restCall).listAnnotations)),
	on("GET", "/commits/*/status", (*restCall).showStatuses),
	on("GET", "/actions/jobs/#", about(firstOwned("CheckRun"), (*restCall).showJob)),
	on("GET", "/actions/jobs/#/logs", about(firstOwned("CheckRun"), (*restCall).redirectToLog)),
	on("GET", "/actions/runs/#", about(firstOwned("WorkflowRun"), (*restCall).showWorkflowRun)),
	on("GET", "/actions/runs/#/logs", about(firstOwned("WorkflowRun"), (*restCall).emptyLogArchive)),
}

func (r *restCall) showCheckRun(run *Node) response {
	output := fields{"title": run.get("title"), "summary": run.get("summary")}
	return reply(http.StatusOK, fields{"id": run.DatabaseID, "name": run.get("name"), "output": output})
}

func (r *restCall) listAnnotations(run *Node) response {
	return reply(http.StatusOK, append([]any{}, items(run.get("remarks"))...))
}

func (r *restCall) showStatuses() response {
	statuses := []fields{}
	for _, n := range r.repo.object(r.param[0]).link("statusCheckRollup").list("contexts") {
		if n.Type == "StatusContext" {
			statuses = append(statuses, fields{"context": n.get("context"), "description": n.get("description")})
		}
	}
	return reply(http.StatusOK, fields{"statuses": statuses})
}

func (r *restCall) showJob(run *Node) response {
	job, isJob := run.get("job").(Job)
	if !isJob {
		return notFound
	}
	return reply(http.StatusOK, fields{
		"id": run.DatabaseID, "run_id": run.link("checkSuite").link("workflowRun").DatabaseID,
		"name": job.Name, "status": "completed", "conclusion": strings.ToLower(job.Conclusion), "steps": job.Steps,
	})
}

func (r *restCall) showWorkflowRun(run *Node) response {
	return reply(http.StatusOK, fields{
		"id": run.DatabaseID, "workflow_id": ciWorkflow["id"], "status": "completed", "conclusion": "failure",
	})
}

// emptyLogArchive leaves gh to ask for each job's log, as it does for any that an archive lacks.
func (r *restCall) emptyLogArchive(*Node) response {
	var archive bytes.Buffer
	_ = zip.NewWriter(&archive).Close()
	return response{status: http.StatusOK, header: http.Header{"Content-Type": {"application/zip"}}, stream: &archive}
}

func (r *restCall) redirectToLog(run *Node) response {
	if job, _ := run.get("job").(Job); job.Log == nil {
		return failure(http.StatusGone, "Gone")
	}
	return redirect(http.StatusFound, fmt.Sprintf("https://%s/job-logs/%d?sig=signed", storageHost, run.DatabaseID))
}

// downloadLog turns away a token, as storage does when the address is signed.
func (r *restCall) downloadLog() response {
	job, _ := r.byNumber(r.param[0]).get("job").(Job)
	switch {
	case r.request.Header.Get("Authorization") != "":
		return failure(http.StatusBadRequest, "Storage was sent a token")
	case job.Log == nil:
		return notFound
	}
	return response{status: http.StatusOK, header: http.Header{"Content-Type": {"text/plain"}}, stream: job.Log()}
}
