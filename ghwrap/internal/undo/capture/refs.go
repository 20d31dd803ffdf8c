package capture

import (
	"cmp"
	"path"
	"strings"

	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/record"
	"github.com/safegh/safegh/owners"
)

const refFields = "prefix name target{oid}"

type ref struct {
	Prefix, Name string
	Target       struct{ OID string }
}

// refNamed returns a change to a ref of the step's repository, which lacks only its new value.
// An empty name is the default branch's.
func (s *step) refNamed(name string) (record.Change, error) {
	field := "defaultBranchRef"
	if name != "" {
		field = "ref(qualifiedName:" + owners.Quote(name) + ")"
	}
	var home struct {
		ID  string
		Ref ref
	}
	selection := "id ref:" + field + "{" + refFields + "}"
	err := s.ask(owners.Question{About: s.about, Of: owners.Home, Fields: selection}, &home)
	name = cmp.Or(name, home.Ref.Prefix+home.Ref.Name)
	return record.Change{Subject: home.ID, Aspect: record.Ref, Item: name, Before: home.Ref.Target.OID}, err
}

// refByID is refNamed for a step whose subject is the ref.
func (s *step) refByID() (record.Change, error) {
	var found struct {
		ref
		Repository struct{ ID string }
	}
	err := s.ask(owners.Question{About: s.about, Fields: "...on Ref{" + refFields + " repository{id}}"}, &found)
	return record.Change{
		Subject: found.Repository.ID, Aspect: record.Ref, Item: found.Prefix + found.Name, Before: found.Target.OID,
	}, err
}

// moveRef completes a change. No object ID, or one of zeros, deletes the ref.
func (s *step) moveRef(c record.Change, err error, oid string) {
	if err != nil {
		s.unknown(record.Ref, err)
		return
	}
	if strings.Trim(oid, "0") != "" {
		c.After = strings.ToLower(oid)
	}
	s.add(c)
}

func (s *step) setRef(name, oid string) {
	c, err := s.refNamed(name)
	s.moveRef(c, err, oid)
}

func (s *step) createRef() { s.setRef(s.input.text("name"), s.input.text("oid")) }

func (s *step) postRef() { s.setRef(s.input.text("ref"), s.input.text("sha")) }

func (s *step) patchRef() {
	const nameAt = 1 // git/refs/heads/NAME
	var moved struct{ Object struct{ SHA string } }
	decode(s.payload, &moved)
	oid := cmp.Or(moved.Object.SHA, s.input.text("sha"))
	if strings.HasPrefix(s.action.Route, "DELETE/") {
		oid = ""
	}
	s.setRef(s.pathFrom(nameAt), oid)
}

func (s *step) updateRef() {
	c, err := s.refByID()
	s.moveRef(c, err, s.input.text("oid"))
}

func (s *step) updateRefs() {
	for _, item := range s.input.items("refUpdates") {
		update, _ := item.(map[string]any)
		s.setRef(branchRef(fields(update).text("name")), fields(update).text("afterOid"))
	}
}

// branchRef returns the full name of a branch, or "" for none.
func branchRef(name string) string {
	if name == "" || strings.HasPrefix(name, "refs/") {
		return name
	}
	return "refs/heads/" + name
}

func commitsTo(branchInput string) func(*step) {
	return func(s *step) { s.commit(s.refNamed(branchRef(s.input.text(branchInput)))) }
}

func (s *step) createCommitOnBranch() {
	branch := s.input.object("branch")
	s.about = owners.Subject{Node: branch.text("id")}
	if s.about.Node != "" {
		s.commit(s.refByID())
		return
	}
	s.about.Repository = branch.text("repositoryNameWithOwner")
	s.commit(s.refNamed(branchRef(branch.text("branchName"))))
}

// commit moves a branch to the commit that GitHub has made. Only the answer
// can name that, since a later look at the branch might find somebody else's.
func (s *step) commit(c record.Change, err error) {
	hadNothingToMerge := s.answered && len(s.payload) == 0
	switch oid := s.newCommit(); {
	case hadNothingToMerge:
	case oid == "":
		s.cannot("GitHub's answer did not name the new commit", "committed to "+shortRef(c.Item))
	default:
		s.moveRef(c, err, oid)
	}
}

func (s *step) newCommit() string {
	type commit struct{ SHA, OID, URL string }
	var answer struct {
		SHA                 string
		Commit, MergeCommit commit
	}
	decode(s.payload, &answer)
	if s.c.Write.API == write.REST {
		return cmp.Or(answer.SHA, answer.Commit.SHA)
	}
	made := cmp.Or(answer.Commit, answer.MergeCommit)
	if made.OID == "" && strings.Contains(made.URL, "/commit/") {
		return path.Base(made.URL)
	}
	return made.OID
}

func shortRef(name string) string { return strings.TrimPrefix(name, "refs/heads/") }
