from facedown.authoring.rules.run cimport Run


cpdef str ask_policy(policy, Run run)
