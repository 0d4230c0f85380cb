"""Work out who is who in a set of files, before anything is stored. The Upload page and `tongue import` share this.

`entries` looks at the files, `names` at what they are called and `grouping` at which belong together. `plan` puts
that with the class list, the store and the teacher's corrections, and makes the job.
"""
