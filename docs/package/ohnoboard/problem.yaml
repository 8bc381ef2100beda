name: 0h n0
license: cc0
rights_owner: The puzzledrop authors
validation: custom
