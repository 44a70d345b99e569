format: 1
title: Notice on a lease
task: Under this invented lease, how much notice must the tenant now give to end it?
needed:
  - "Clause 9: the tenant may end the lease on 60 days' notice."
  - "Amendment 1, of March: in clause 9, the period becomes 30 days."
  - "Amendment 2, of June: amendment 1 is revoked."
extraneous:
  - "Clause 4: the landlord may raise the rent on 90 days' notice."
  - "Clause 6: the deposit is returned within 30 days."
  - "Clause 7: the tenant reports any damage within 14 days."
  - "Clause 10: the landlord may end the lease on 90 days' notice."
  - "Clause 11: the tenant gives 14 days' notice of a long absence."
  - "Clause 12: the tenant may give up the parking space on 30 days' notice."
  - "Clause 13: a guest may stay for up to 14 days."
  - "Amendment 3, of August: in clause 6, the period becomes 14 days."
options: [14 days, 30 days, 60 days, 90 days]
answer: 60 days
tool: |
  def clause_9_in_force(material):
      """Give clause 9 with those amendments to it that are still in force."""
      revoked = [line.split(": ")[1][:11] for line in material if "is revoked" in line]
      about_9 = [line for line in sorted(material) if "lause 9" in line]
      return [line for line in about_9 if line[:11].lower() not in revoked]
