"""usage: python3 with_pygithub.py OWNER"""
import os
import sys

from github import Auth, Github

github = Github(auth=Auth.Token(os.environ["GITHUB_TOKEN"]), timeout=60)
github.get_repo(f"{sys.argv[1]}/widgets").get_issue(1).create_comment("Rebased on main.")
