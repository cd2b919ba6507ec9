# The folders of src/ that paceline-worker is made of. A worker for another architecture is compiled
# from these alone, and each is one unit there.
set(paceline_worker_folders
    backends model stats process formats protocol dependencies import drivers kinds/*/driver worker)
