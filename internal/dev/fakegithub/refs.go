package fakegithub

import (
	"maps"
	"net/http"
	"strings"
)

// This file makes, moves and deletes refs by name.

const (
	refExists      = "Reference already exists"
	notFastForward = "Update is not a fast forward"
)

var noCommit = strings.Repeat("0", 40)

func init() {
	maps.Copy(effects, map[string]effect{
		"createRef":  {"repositoryId", aRepository, (*mutation).createRef},
		"updateRef":  {"refId", aRef, (*mutation).updateRef},
		"deleteRef":  {"refId", aRef, (*mutation).deleteRef},
		"updateRefs": {"repositoryId", aRepository, (*mutation).updateRefs},
	})
}

var refRoutes = []route{
	on("GET", "/git/refs?/**", func(r *restCall) response { return r.show(r.repo.ref(r.param[0])) }),
	on("POST", "/git/refs", (*restCall).createRef),
	on("PATCH", "/git/refs/**", (*restCall).moveRef),
	on("DELETE", "/git/refs/**", (*restCall).deleteRef),
}

// pointRef makes or moves the ref with this qualified name, and returns it.
func (s *Server) pointRef(repo *Node, qualified, oid string) *Node {
	if ref := repo.ref(qualified); ref != nil {
		ref.fields["target"] = s.commit(repo, oid)
		return ref
	}
	kind, name, _ := strings.Cut(strings.TrimPrefix(qualified, "refs/"), "/")
	ref := s.branch(repo, name, oid)
	ref.fields["prefix"] = "refs/" + kind + "/"
	return ref
}

// rewinds reports whether moving ref to oid is known to lose commits.
// Only the commits that this server made have a known parent.
func rewinds(ref *Node, oid string) bool {
	for commit := ref.link("target").link("follows"); commit != nil; commit = commit.link("follows") {
		if commit.text("oid") == oid {
			return true
		}
	}
	return false
}

func (m *mutation) createRef(repo *Node) *queryError {
	name := text(m.args["name"])
	if repo.ref(name) != nil {
		return errorf("UNPROCESSABLE", refExists)
	}
	m.payload.fields["ref"] = m.pointRef(repo, name, text(m.args["oid"]))
	return nil
}

func (m *mutation) updateRef(ref *Node) *queryError {
	oid := text(m.args["oid"])
	if m.args["force"] != true && rewinds(ref, oid) {
		return errorf("UNPROCESSABLE", notFastForward)
	}
	ref.fields["target"] = m.commit(ref.repo, oid)
	return nil
}

func (m *mutation) deleteRef(ref *Node) *queryError {
	ref.repo.remove("refs", ref)
	return nil
}

// updateRefs makes all of its updates, or none.
func (m *mutation) updateRefs(repo *Node) *queryError {
	var updates []fields
	for _, item := range items(m.args["refUpdates"]) {
		update, _ := item.(fields)
		if err := checkRefUpdate(repo, update); err != nil {
			return err
		}
		updates = append(updates, update)
	}
	for _, update := range updates {
		if name, oid := text(update["name"]), text(update["afterOid"]); oid == noCommit {
			repo.remove("refs", repo.ref(name))
		} else {
			m.pointRef(repo, name, oid)
		}
	}
	return nil
}

func checkRefUpdate(repo *Node, update fields) *queryError {
	name, expected := text(update["name"]), text(update["beforeOid"])
	ref, actual := repo.ref(name), noCommit
	if ref != nil {
		actual = ref.link("target").text("oid")
	}
	if expected != "" && expected != actual {
		return errorf("UNPROCESSABLE", "%s is at %s but expected %s", name, actual, expected)
	}
	if update["force"] != true && rewinds(ref, text(update["afterOid"])) {
		return errorf("UNPROCESSABLE", notFastForward)
	}
	return nil
}

func (r *restCall) createRef() response {
	name := text(r.input["ref"])
	if r.repo.ref(name) != nil {
		return failure(http.StatusUnprocessableEntity, refExists)
	}
	return r.created(r.pointRef(r.repo, name, text(r.input["sha"])))
}

func (r *restCall) moveRef() response {
	ref, oid := r.repo.ref(r.param[0]), text(r.input["sha"])
	if ref == nil || oid == "" {
		return r.acknowledge()
	}
	if r.input["force"] != true && rewinds(ref, oid) {
		return failure(http.StatusUnprocessableEntity, notFastForward)
	}
	ref.fields["target"] = r.commit(r.repo, oid)
	return r.show(ref)
}

func (r *restCall) deleteRef() response {
	ref := r.repo.ref(r.param[0])
	if ref == nil {
		return failure(http.StatusUnprocessableEntity, "Reference does not exist")
	}
	r.repo.remove("refs", ref)
	return noContent
}
