"""usage: python3 with_requests.py OWNER"""
import os
import sys

import requests

response = requests.post(
    f"https://api.github.com/repos/{sys.argv[1]}/widgets/issues/7/comments",
    json={"body": "Rebased on main."},
    headers={"Authorization": "Bearer " + os.environ["GITHUB_TOKEN"]},
    timeout=60,
)
if not response.ok:
    sys.exit(response.json()["message"])
