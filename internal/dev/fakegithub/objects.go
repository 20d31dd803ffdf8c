package fakegithub

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
)

// This file builds and finds each kind of object, for the initial world, for
// tests and for writes alike. All of it needs the server's lock.

// account returns the user or organisation with this login, making it if need be.
func (s *Server) account(typeName, login string) *Node {
	key := strings.ToLower(login)
	if s.accounts[key] == nil {
		account := s.create(typeName, nil, fields{"login": login, "name": login, "resourcePath": "/" + login})
		account.owner = account
		s.accounts[key] = account
	}
	return s.accounts[key]
}

func (s *Server) repository(owner *Node, name, permission string) *Node {
	fullName := owner.text("login") + "/" + name
	repo := s.create("Repository", owner.owner, fields{
		"name": name, "nameWithOwner": fullName, "owner": owner, "resourcePath": "/" + fullName,
		"viewerPermission": permission, "visibility": "PUBLIC", "isInOrganization": owner.Type == "Organization",
		"hasIssuesEnabled": true, "mergeCommitAllowed": true, "rebaseMergeAllowed": true,
		"squashMergeAllowed": true, "autoMergeAllowed": true, "assignableUsers": []*Node{s.viewer},
	})
	repo.repo = repo
	repo.fields["defaultBranchRef"] = s.branch(repo, "main", "")
	s.repos[strings.ToLower(fullName)] = repo
	return owner.add("repositories", repo)
}

// findRepo returns a repository or nil, and whether name is one that it no longer has.
func (s *Server) findRepo(name string) (repo *Node, moved bool) {
	repo = s.repos[strings.ToLower(name)]
	return repo, repo != nil && !strings.EqualFold(name, repo.text("nameWithOwner"))
}

func (s *Server) fork(parent, owner *Node, name string) *Node {
	if existing, moved := s.findRepo(owner.text("login") + "/" + name); existing != nil && !moved {
		return existing
	}
	fork := s.repository(owner, name, "ADMIN")
	fork.update(fields{"isFork": true, "parent": parent})
	return parent.add("forks", fork)
}

func (s *Server) commit(repo *Node, oid string) *Node {
	if known := repo.find("commits", "oid", oid); known != nil {
		return known
	}
	return repo.add("commits", s.create("Commit", repo, fields{
		"oid": oid, "abbreviatedOid": oid[:min(7, len(oid))], "message": "A change", "messageHeadline": "A change",
		"resourcePath": repo.text("resourcePath") + "/commit/" + oid,
	}))
}

// branch adds a branch at the commit oid, or at a commit of its own if oid is empty.
func (s *Server) branch(repo *Node, name, oid string) *Node {
	if oid == "" {
		sum := sha256.Sum256([]byte(repo.text("nameWithOwner") + ":" + name))
		oid = hex.EncodeToString(sum[:20])
	}
	return repo.add("refs", s.create("Ref", repo, fields{
		"name": name, "prefix": "refs/heads/", "target": s.commit(repo, oid),
	}))
}

// ref finds a ref of the repository n by its short or qualified name.
func (n *Node) ref(name string) *Node {
	for _, ref := range n.list("refs") {
		if full := ref.text("prefix") + ref.text("name"); name == ref.text("name") || name == full || "refs/"+name == full {
			return ref
		}
	}
	return nil
}

// object finds a commit of the repository n by ref, hash or unambiguous abbreviation, or a file by COMMIT:PATH.
func (n *Node) object(expression string) *Node {
	expression = strings.TrimSuffix(expression, "^{commit}")
	if revision, path, isPath := strings.Cut(expression, ":"); isPath {
		if found := n.object(revision).find("paths", "path", path); found.text("path") == path {
			return found
		}
		return nil
	}
	if expression == "HEAD" {
		return n.link("defaultBranchRef").link("target")
	}
	if ref := n.ref(expression); ref != nil {
		return ref.link("target")
	}
	var found *Node
	for _, commit := range n.list("commits") {
		if len(expression) >= 4 && strings.HasPrefix(commit.text("oid"), strings.ToLower(expression)) {
			if found != nil {
				return nil
			}
			found = commit
		}
	}
	return found
}

// numbered finds an issue or pull request of the repository n.
func (n *Node) numbered(number string) *Node {
	return cmp.Or(n.find("issues", "number", number), n.find("pullRequests", "number", number))
}

func (n *Node) nextNumber() int { return integer(n.get("lastNumber")) + 1 }

func (s *Server) conversation(typeName, segment string, repo *Node, number int, author *Node, title string) *Node {
	repo.fields["lastNumber"] = max(number, integer(repo.get("lastNumber")))
	return s.create(typeName, repo, fields{
		"number": number, "title": title, "body": "", "state": "OPEN", "author": author,
		"resourcePath": fmt.Sprintf("%s/%s/%d", repo.text("resourcePath"), segment, number),
	})
}

func (s *Server) issue(repo *Node, number int, author *Node, title string) *Node {
	return repo.add("issues", s.conversation("Issue", "issues", repo, number, author, title))
}

// pullRequest opens one from head, which is a branch or, for a fork, owner:branch.
func (s *Server) pullRequest(repo *Node, number int, author *Node, title, head string) *Node {
	headRepo := repo
	if owner, branch, ok := strings.Cut(head, ":"); ok {
		fork, _ := s.findRepo(owner + "/" + repo.text("name"))
		headRepo, head = cmp.Or(fork, repo), branch
	}
	headRef, baseRef := s.ensureBranch(headRepo, head), repo.link("defaultBranchRef")
	pr := s.conversation("PullRequest", "pull", repo, number, author, title)
	pr.update(fields{
		"headRef": headRef, "headRefName": head, "headRefOid": headRef.link("target").text("oid"),
		"headRepository": headRepo, "headRepositoryOwner": headRepo.owner, "isCrossRepository": headRepo != repo,
		"baseRef": baseRef, "baseRefName": baseRef.text("name"), "baseRefOid": baseRef.link("target").text("oid"),
		"baseRepository": repo, "mergeable": "MERGEABLE", "mergeStateStatus": "CLEAN",
	})
	pr.add("commits", s.create("PullRequestCommit", pr, fields{"commit": headRef.link("target"), "pullRequest": pr}))
	return repo.add("pullRequests", pr)
}

// anchor places n on its parent's page.
func anchor(n, parent *Node, label string) *Node {
	n.fields["resourcePath"] = fmt.Sprintf("%s#%s%d", parent.text("resourcePath"), label, n.DatabaseID)
	return n
}

func (s *Server) comment(subject, author *Node, body string) *Node {
	comment := s.create("IssueComment", subject, fields{
		"author": author, "body": body, "authorAssociation": "MEMBER", "subject": subject,
	})
	if subject.Type == "Issue" {
		comment.fields["issue"] = subject
	} else {
		comment.fields["pullRequest"] = subject
	}
	return subject.add("comments", anchor(comment, subject, "issuecomment-"))
}

func (s *Server) review(pr, author *Node, state string) *Node {
	review := s.create("PullRequestReview", pr, fields{
		"pullRequest": pr, "author": author, "state": state, "body": "", "authorAssociation": "MEMBER",
		"commit": pr.link("headRef").link("target"),
	})
	if state != "PENDING" {
		review.fields["submittedAt"] = now()
	}
	return pr.add("reviews", anchor(review, pr, "pullrequestreview-"))
}

func pendingReview(pr, author *Node) *Node {
	for _, review := range pr.list("reviews") {
		if review.text("state") == "PENDING" && review.link("author") == author {
			return review
		}
	}
	return nil
}

// thread starts an empty review thread on a line, or on the whole file if line is 0.
func (s *Server) thread(pr *Node, path string, line int) *Node {
	thread := s.create("PullRequestReviewThread", pr, fields{
		"pullRequest": pr, "path": path, "isResolved": false, "diffSide": "RIGHT", "subjectType": "FILE",
	})
	if line > 0 {
		thread.update(fields{"line": line, "originalLine": line, "subjectType": "LINE"})
	}
	return pr.add("reviewThreads", thread)
}

func (s *Server) reviewComment(thread, review *Node, body string) *Node {
	pr := thread.link("pullRequest")
	comment := s.create("PullRequestReviewComment", pr, fields{
		"pullRequest": pr, "pullRequestReview": review, "thread": thread, "author": review.link("author"),
		"body": body, "state": "SUBMITTED", "authorAssociation": "MEMBER",
		"commit": review.link("commit"), "originalCommit": review.link("commit"),
		"diffHunk": pr.find("files", "path", thread.text("path")).text("patch"),
	})
	comment.adopt(thread.fields, "path", "line", "originalLine", "subjectType")
	if review.text("state") == "PENDING" {
		comment.fields["state"] = "PENDING"
	}
	if earlier := thread.list("comments"); len(earlier) > 0 {
		comment.fields["replyTo"] = earlier[0]
	}
	review.add("comments", comment)
	return thread.add("comments", anchor(comment, pr, "discussion_r"))
}

func (s *Server) label(repo *Node, name, color string) *Node {
	return repo.add("labels", s.create("Label", repo, fields{"name": name, "color": color}))
}

func (s *Server) release(repo *Node, tag string) *Node {
	return repo.add("releases", s.create("Release", repo, fields{
		"tagName": tag, "name": tag, "publishedAt": now(), "author": s.viewer,
		"resourcePath": repo.text("resourcePath") + "/releases/tag/" + tag,
	}))
}

func (s *Server) asset(release *Node, name string, size int64) *Node {
	return release.add("releaseAssets", s.create("ReleaseAsset", release, fields{
		"release": release, "name": name, "size": size, "contentType": "application/octet-stream",
		"resourcePath": release.repo.text("resourcePath") + "/releases/download/" + release.text("tagName") + "/" + name,
	}))
}

func (s *Server) gist(owner *Node, description string, files fields) *Node {
	gist := s.create("Gist", owner, fields{"owner": owner, "description": description, "contents": files})
	name := fmt.Sprintf("%032x", gist.DatabaseID)
	gist.update(fields{"name": name, "resourcePath": "/gist/" + name})
	return owner.add("gists", gist)
}
