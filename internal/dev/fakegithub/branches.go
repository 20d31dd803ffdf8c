package fakegithub

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
)

// This file holds the writes that move a branch through the API. Each is accepted, whatever the branch's rules say.

var branchRoutes = []route{
	on("PUT", "/contents/**", (*restCall).changeFile),
	on("DELETE", "/contents/**", (*restCall).changeFile),
	on("PUT", "/pulls/#/update-branch", (*restCall).updatePullBranch),
	on("POST", "/merges", (*restCall).mergeIntoBase),
	on("POST", "/merge-upstream", (*restCall).mergeUpstream),
}

// ensureBranch returns a branch, which is made if it is missing, since pushes never reach this server.
func (s *Server) ensureBranch(repo *Node, name string) *Node {
	if ref := repo.ref(name); ref != nil {
		return ref
	}
	return s.branch(repo, name, "")
}

// advance puts a new commit on a branch, with the same files as its last, and returns it.
func (s *Server) advance(ref *Node) *Node {
	commit := s.commit(ref.repo, fmt.Sprintf("%040x", firstNumber+len(s.nodes)))
	commit.update(fields{"paths": ref.link("target").get("paths"), "follows": ref.link("target")})
	ref.fields["target"] = commit
	return commit
}

// commitOn advances the branch that the body's field names, or else the default branch.
func (r *restCall) commitOn(field string) *Node {
	name := cmp.Or(text(r.input[field]), r.repo.link("defaultBranchRef").text("name"), "main")
	return r.advance(r.ensureBranch(r.repo, name))
}

func (r *restCall) changeFile() response {
	answer := fields{"commit": r.view(r.commitOn("branch")), "content": nil}
	if r.request.Method == http.MethodDelete {
		return reply(http.StatusOK, answer)
	}
	answer["content"] = fields{"path": r.param[0]}
	return reply(http.StatusCreated, answer)
}

func (r *restCall) mergeIntoBase() response { return r.created(r.commitOn("base")) }

func (r *restCall) mergeUpstream() response {
	r.commitOn("branch")
	upstream := r.repo.link("parent").link("owner").text("login") + ":" + text(r.input["branch"])
	return reply(http.StatusOK, fields{"merge_type": "fast-forward", "base_branch": upstream})
}

func (r *restCall) updatePullBranch() response {
	pr := r.pull()
	if pr == nil {
		return notFound
	}
	r.updateBranch(pr, &r.write)
	return reply(http.StatusAccepted, fields{"message": "Updating pull request branch.", "url": r.webURL(pr)})
}

func (m *mutation) updatePullRequestBranch(pr *Node) *queryError {
	m.updateBranch(pr, &m.write)
	return nil
}

// updateBranch brings a pull request's head up to date. That is a write to the head's repository too.
func (s *Server) updateBranch(pr *Node, write *Write) {
	ref := pr.link("headRef")
	if ref == nil {
		return
	}
	write.landOn(ref)
	pr.update(fields{"headRefOid": s.advance(ref).text("oid"), "upToDate": true})
	if pr.text("mergeStateStatus") == "BEHIND" {
		pr.fields["mergeStateStatus"] = "CLEAN"
	}
}

// compare has every head one commit behind its base, until its pull request's branch is updated.
func (s *Server) compare(base *Node, head string) *Node {
	if _, branch, inFork := strings.Cut(head, ":"); inFork {
		head = branch
	}
	if base.repo.find("pullRequests", "headRefName", head).flag("upToDate") {
		return s.create("Comparison", base, fields{"aheadBy": 1, "behindBy": 0, "status": "AHEAD"})
	}
	return s.create("Comparison", base, fields{"aheadBy": 1, "behindBy": 1, "status": "DIVERGED"})
}

func (m *mutation) mergeBranch(repo *Node) *queryError {
	m.payload.fields["mergeCommit"] = m.advance(m.ensureBranch(repo, text(m.args["base"])))
	return nil
}

// createCommitOnBranch takes its branch by ID, or by the names of the repository and the branch.
func (m *mutation) createCommitOnBranch() {
	named, _ := m.args["branch"].(fields)
	ref := ofType("Ref", m.byID(text(named["id"])))
	if repo, _ := m.findRepo(text(named["repositoryNameWithOwner"])); repo != nil {
		ref = m.ensureBranch(repo, text(named["branchName"]))
	}
	if ref != nil {
		m.payload.update(fields{"commit": m.advance(ref), "ref": ref})
	}
}
