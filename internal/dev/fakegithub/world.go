package fakegithub

// HeadCommit is the tip of feature/x in acme/widgets, and so of pull request 7.
const HeadCommit = "9c1185a5c5e9fc54612808977ee8f548b2258d31"

const widgetPatch = `@@ -40,3 +40,5 @@ func Load(name string) (*Widget, error) {
 	w := cache[name]
+	// Count the hit.
+	w.hits++
 	return w, nil
 }`

// populate builds the world that the package comment describes.
func (s *Server) populate() {
	s.viewer = s.account("User", "mona")
	s.gist(s.viewer, "Notes", fields{"notes.md": fields{"content": "Remember the widgets.\n"}})
	s.populateAcme()
	s.populateStranger()
	for _, name := range []string{"README.md", "cache.go", "docs/usage.md"} {
		s.addPath(s.repos["acme/widgets"].object(HeadCommit), name)
	}
}

func (s *Server) populateAcme() {
	acme := s.account("Organization", "acme")
	s.viewer.add("organizations", acme)
	acme.add("issueTypes", s.create("IssueType", acme, fields{"name": "Bug", "isEnabled": true}))

	widgets := s.repository(acme, "widgets", "ADMIN")
	s.repos["acme/old-widgets"] = widgets
	s.protectByRuleset(widgets.ref("main"), "DELETION", "NON_FAST_FORWARD", "PULL_REQUEST")
	s.protectClassically(s.branch(widgets, "release", ""), Classic{PullRequest: true, Approvals: 1})
	s.branch(widgets, "feature/x", HeadCommit)
	bug := s.label(widgets, "bug", "d73a4a")
	s.label(widgets, "enhancement", "a2eeef")
	s.asset(s.release(widgets, "v1.0.0"), "widgets.tar.gz", 1024)

	crash := s.issue(widgets, 1, s.viewer, "Crash on an empty name")
	crash.add("labels", bug)
	s.comment(crash, s.viewer, "It happens on every start.")
	s.issue(widgets, 2, s.viewer, "Document the cache")
	s.project(acme, "Roadmap", crash)

	s.populateReview(s.pullRequest(widgets, 7, s.viewer, "Cache widgets", "feature/x"))
	s.pullRequest(widgets, 8, s.viewer, "Await approval", "feature/blocked").
		update(fields{"mergeStateStatus": "BLOCKED", "reviewDecision": "REVIEW_REQUIRED"})
	s.pullRequest(widgets, 9, s.viewer, "Trail the base branch", "feature/behind").
		update(fields{"mergeStateStatus": "BEHIND"})
	s.pullRequest(widgets, 10, s.viewer, "Join the queue", "feature/queued").update(fields{
		"isMergeQueueEnabled": true, "mergeQueue": s.create("MergeQueue", widgets, fields{"repository": widgets}),
	})

	s.issue(s.repository(acme, "gadgets", "ADMIN"), 1, s.viewer, "Add a gadget")
}

func (s *Server) populateReview(pr *Node) {
	pr.update(fields{"body": "Keeps loaded widgets in memory.", "changedFiles": 1, "additions": 2})
	s.changedFile(pr, "widget.go", "MODIFIED", widgetPatch).fields["additions"] = 2
	for _, thread := range []Thread{
		{Path: "widget.go", Line: 42, Comments: []Comment{
			{Author: "hubot", Body: "Possible nil dereference: `w` is nil when the name is not cached."},
		}},
		{Path: "README.md", Comments: []Comment{{Author: "hubot", Body: "This file should describe the cache."}}},
		{Path: "cache.go", Line: 10, Comments: []Comment{{Body: "Nothing is ever evicted from this map."}}},
		{Path: "widget.go", Line: 41, Resolved: true, Comments: []Comment{
			{Author: "hubot", Body: "There is a typo in this comment."},
			{Author: "mona", Body: "Corrected, thanks."},
		}},
	} {
		s.describedThread(pr, thread)
	}
}

func (s *Server) populateStranger() {
	stranger := s.account("User", "stranger")
	widgets := s.repository(stranger, "widgets", "READ")
	s.label(widgets, "bug", "d73a4a")
	issue := s.issue(widgets, 1, stranger, "Widgets wobble")
	s.comment(issue, stranger, "Only on Tuesdays.")
	s.project(stranger, "Someday", issue)
	s.describedThread(s.pullRequest(widgets, 7, stranger, "Steady the widgets", "steady"), Thread{
		Path: "wobble.go", Line: 3, Comments: []Comment{{Author: "stranger", Body: "Is this constant right?"}},
	})
	s.fork(widgets, s.viewer, "widgets")

	s.repository(stranger, "template", "READ").fields["isTemplate"] = true
	moved := s.repository(stranger, "moved", "READ")
	s.issue(moved, 1, stranger, "Settle in")
	s.repos["acme/moved"] = moved
}

func (s *Server) project(owner *Node, title string, content *Node) {
	section := "/users/"
	if owner.Type == "Organization" {
		section = "/orgs/"
	}
	project := owner.add("projectsV2", s.create("ProjectV2", owner, fields{
		"owner": owner, "number": 1, "title": title, "resourcePath": section + owner.text("login") + "/projects/1",
	}))
	project.add("fields", s.create("ProjectV2Field", project, fields{
		"project": project, "name": "Notes", "dataType": "TEXT",
	}))
	project.add("items", s.create("ProjectV2Item", project, fields{
		"project": project, "content": content, "type": "ISSUE",
	}))
}
